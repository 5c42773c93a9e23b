#include "support/clusters.hpp"

namespace stalemate::invariants {
namespace {

using core::MemberState;

constexpr Duration hearing_time = 70s;

class MembersMatchCatalog : public ClusterOracle {
 public:
  using ClusterOracle::ClusterOracle;

  void at_rest() override {
    for (const auto& [name, cluster] : ledger().clusters) {
      if (any_hindered(cluster.servers)) continue;
      for (const auto& [node, agent] : cluster.agents) {
        if (conditions().hinders(agent.process)) continue;
        if (agent.joined) {
          check_listed(cluster, node, agent.identity);
        } else if (cluster.is_managed(node)) {
          report("a member that left is still listed", cluster, node, "no such node");
        }
      }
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
    const AgentLedger* agent = core::find_in(cluster.agents, name);
    if (agent != nullptr && (ledger().is_running(agent->process) ||
                             referee().now() < agent->member_changed + hearing_time)) {
      return;
    }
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

const Declaration members_match_catalog{
    "members-match-catalog",
    "At rest, each live member is listed under its name and ID, and none that left or was reaped.",
    make<MembersMatchCatalog>};

}  // namespace stalemate::invariants
