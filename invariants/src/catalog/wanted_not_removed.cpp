
#include "catalog/catalog_checker.hpp"

namespace stalemate::invariants {
namespace {

using core::find_in;
using core::fold_case;

class CatalogRemovals : public CatalogChecker {
 public:
  CatalogRemovals(const ledger::Ledger& ledger, sim::Referee& referee)
      : CatalogChecker(ledger, referee) {
    watch(&CatalogRemovals::on_change<core::Node>);
    watch(&CatalogRemovals::on_change<core::Instance>);
    watch(&CatalogRemovals::on_change<core::Check>);
    watch(&CatalogRemovals::on_peering);
  }

 private:
  static core::NodeKey node_of(const core::Node& node) { return node.key(); }
  static core::NodeKey node_of(const auto& entry) { return entry.key().node; }

  void on_peering(const ChangeOf<core::Peering>& change) {
    const core::Peering& peering = *change.after;
    if (peering.state == core::PeeringState::active || change.writer.process == ledger().user)
      return;
    const ClusterLedger* other = find_in(catalog().clusters, peering.peer);
    const std::uint64_t* ended =
        other != nullptr ? find_in(other->ended_peerings, cluster_of(change).name) : nullptr;
    if (ended != nullptr && *ended >= peering.generation) return;
    referee().report({.what = "a leader ended a peering that neither side had deleted",
                      .keys = {key_of(peering)},
                      .expected = "it active",
                      .actual = "it ended by " + ledger().name_of(change.writer.process)});
  }

  template <class Record>
  void on_change(const ChangeOf<Record>& change) {
    const Address writer = change.writer.process;
    if (change.after != nullptr || writer == ledger().user) return;
    referee().premise_held();
    const ClusterLedger& cluster = cluster_of(change);
    const Record& record = *change.before;
    const core::NodeKey key = node_of(record);
    if (record.peer.empty()) {
      const AgentLedger* agent = cluster.agent_of(key.name);
      if (agent != nullptr && agent->process == writer && agent_may_remove(*agent, record)) return;
    } else if (!wanted_by_exporter(cluster, record)) {
      return;
    }

    // It may be going with its whole node, which shows only once the write is complete.
    const core::Node* node = find_in(cluster.catalog->nodes, key);
    if constexpr (std::is_same_v<Record, core::Node>) node = &record;
    const core::NodeId id = node != nullptr ? node->id : core::NodeId();
    referee().feed().after_event(
        [this, &cluster, record, key, id, writer, reapable = is_reapable(cluster, key)] {
          if (!cluster.catalog->nodes.contains(key) && (reapable || was_renamed(cluster, key, id)))
            return;
          referee().report(
              {.what = record.peer.empty()
                           ? "a controller removed a catalog record that was wanted"
                           : "an importer removed an instance that was exported throughout",
               .keys = keys_around(record),
               .expected = "it kept: " + record.describe(),
               .actual = "it removed by " + ledger().name_of(writer)});
        });
  }

  /// An agent's node may go back to an old name only by a write from the time when it had that
  /// name.
  static bool was_renamed(const ClusterLedger& cluster, const core::NodeKey& key, core::NodeId id) {
    const auto renamed = std::ranges::find_if(cluster.catalog->nodes, [&](const auto& entry) {
      return entry.first.peer == key.peer && entry.second.id == id;
    });
    if (!id || renamed == cluster.catalog->nodes.end()) return false;
    const AgentLedger* agent = key.peer.empty() ? cluster.agent_of(key.name) : nullptr;
    if (agent == nullptr || agent->node() != key.name || agent->identity.id != id) return true;
    return cluster.since_rest.restored ||
           cluster.since_rest.unsteady_members.contains(renamed->first.name);
  }

  /// A node that gossip answers for, unless gossip has found it alive without a break.
  static bool is_reapable(const ClusterLedger& cluster, const core::NodeKey& key) {
    if (!key.peer.empty()) return false;
    const ledger::Upheavals& recent = cluster.since_rest;
    const core::Member* member = find_in(*cluster.members, key.name);
    const bool steady = member != nullptr && member->state == core::MemberState::alive &&
                        !recent.unsteady_members.contains(key.name);
    return !steady && (cluster.is_managed(key.name) || recent.managed_nodes.contains(key.name));
  }

  static bool agent_may_remove(const AgentLedger&, const core::Node&) { return false; }
  static bool agent_may_remove(const AgentLedger& agent, const core::Instance& instance) {
    return agent.doubted_instances.contains({instance.ns, fold_case(instance.id)});
  }
  static bool agent_may_remove(const AgentLedger& agent, const core::Check& check) {
    if (agent.doubted_checks.contains({check.ns, fold_case(check.id)})) return true;
    const core::FullName instance{check.ns, fold_case(check.instance)};
    return !check.instance.empty() &&
           (agent.doubted_instances.contains(instance) || !agent.services.contains(instance));
  }

  /// An imported node or check matters only with its instance, and at rest.
  static bool wanted_by_exporter(const ClusterLedger&, const auto& /*record*/) { return false; }
  bool wanted_by_exporter(const ClusterLedger& importer, const core::Instance& copy) const {
    const ClusterLedger* exporter = catalog().linked_peer(importer, copy.peer);
    if (exporter == nullptr) return false;
    const ledger::Upheavals& here = importer.since_rest;
    const ledger::Upheavals& there = exporter->since_rest;
    // A restore can cut the link, and leave a copy that is older than the last rest.
    const bool relinked =
        (here.peered || there.peered) && importer.restores + exporter->restores > 0;
    if (here.restored || there.restored || relinked || here.unpeered || there.unpeered)
      return false;

    core::EntryKey key = copy.key();
    key.node.peer.clear();
    const core::Instance* source = find_in(exporter->catalog->instances, key);
    const core::FullName service = copy.service_key().name;
    if (source == nullptr || source->service_key().name != service ||
        there.removed_instances.contains(key)) {
      return false;
    }
    const core::Export by_name{importer.name, service};
    const core::Export by_wildcard{importer.name, {service.ns, std::string(core::every_service)}};
    const auto has_either = [&](const std::set<core::Export>& exports) {
      return exports.contains(by_name) || exports.contains(by_wildcard);
    };
    return has_either(exporter->catalog->exports) && !has_either(there.withdrawn_exports);
  }
};

}  // namespace

std::unique_ptr<sim::Checker> watch_catalog_removals(const ledger::Ledger& ledger,
                                                     sim::Referee& referee) {
  return make<CatalogRemovals>(ledger, referee);
}

}  // namespace stalemate::invariants
