
#include "catalog/catalog_checker.hpp"

namespace stalemate::invariants {
namespace {

using core::MemberState;

constexpr Duration hearing_time = 70s;

class MembersMatchCatalog : public CatalogChecker {
 public:
  using CatalogChecker::CatalogChecker;

  void at_rest() override {
    for (const auto& [name, cluster] : catalog().clusters) {
      if (any_hindered(cluster.servers)) continue;
      for (const auto& [agent_name, agent] : cluster.agents) {
        const std::string node = agent.node();
        if (referee().excuses(agent.process)) continue;
        if (agent.joined) {
          check_listed(cluster, node, agent.identity);
        } else if (cluster.is_managed(node)) {
          report("a member that left is still listed", cluster, node, "no such node");
        }
      }
      for (const auto& [node, member] : *cluster.members) check_gossip(cluster, node, member);
      for (const auto& [key, node] : cluster.catalog->nodes) {
        if (key.peer.empty() && cluster.is_managed(key.name)) check_known(cluster, key.name);
      }
    }
  }

 private:
  void report(std::string what, const ClusterLedger& cluster, const std::string& name,
              std::string expected) {
    const core::Node* node = core::find_in(cluster.catalog->nodes, {"", name});
    const core::Check* liveness = cluster.liveness_of(name);
    referee().report(
        {.what = std::move(what),
         .keys = {fmt::format("{} {}", core::Node::table, name),
                  fmt::format("{} {}", core::Member::table, name)},
         .expected = std::move(expected),
         .actual = node == nullptr
                       ? "no such node in " + cluster.name
                       : fmt::format("{}, liveness {}, in {}", node->describe(),
                                     liveness != nullptr ? to_text(liveness->status) : "missing",
                                     cluster.name)});
  }

  void check_gossip(const ClusterLedger& cluster, const std::string& name,
                    const core::Member& member) {
    const AgentLedger* agent = cluster.agent_of(name);
    if (member.state != MemberState::alive || (agent != nullptr && agent->node() == name)) return;
    report("gossip calls a name alive that no agent has", cluster, name, "the member failed");
  }

  void check_listed(const ClusterLedger& cluster, const std::string& name,
                    const core::Member& member) {
    referee().premise_held();
    const core::Node* node = core::find_in(cluster.catalog->nodes, {"", name});
    const core::Check* liveness = cluster.liveness_of(name);
    const core::EntryKey server_instance{
        {"", name}, std::string(core::default_namespace), std::string(core::server_service)};
    std::string_view what;
    if (node == nullptr) {
      what = "a live member is not listed";
    } else if (node->id != member.id || node->address != member.address ||
               node->name != member.name) {
      what = "a live member's name is held by another node";
    } else if (liveness == nullptr || liveness->status != core::CheckStatus::passing) {
      what = "a live member is not shown as alive";
    } else if (member.is_server && !cluster.catalog->instances.contains(server_instance)) {
      what = "a server is listed without its service";
    } else {
      return;
    }
    report(std::string(what), cluster, name, member.node().describe() + ", liveness passing");
  }

  /// For an agent that a fault keeps down, gossip's word counts, once the leader has had time to
  /// hear it. One that is running may be writing its node again.
  void check_known(const ClusterLedger& cluster, const std::string& name) {
    const AgentLedger* agent = cluster.agent_of(name);
    const Instant* changed = core::find_in(cluster.member_changed, name);
    if (agent != nullptr && agent->node() == name && ledger().is_running(agent->process)) return;
    if (changed != nullptr && referee().now() < *changed + hearing_time) return;
    const core::Member* member = core::find_in(*cluster.members, name);
    const core::Check* liveness = cluster.liveness_of(name);
    if (member == nullptr || member->state == MemberState::left) {
      report("a node that gossip has forgotten is still listed", cluster, name, "no such node");
    } else if (member->state == MemberState::failed &&
               (liveness == nullptr || liveness->status != core::CheckStatus::critical)) {
      report("a failed member is not marked critical", cluster, name, "liveness critical");
    }
  }
};

}  // namespace

std::unique_ptr<sim::Checker> check_members_match_catalog(const ledger::Ledger& ledger,
                                                          sim::Referee& referee) {
  return make<MembersMatchCatalog>(ledger, referee);
}

}  // namespace stalemate::invariants
