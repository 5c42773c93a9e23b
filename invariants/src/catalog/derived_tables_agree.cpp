#include <fmt/format.h>
#include <fmt/ranges.h>

#include "catalog/catalog_checker.hpp"

namespace stalemate::invariants {
namespace {

using core::CatalogTables;
using core::find_in;

std::string list_text(const std::vector<core::FullName>& names) {
  std::vector<std::string> texts;
  texts.reserve(names.size());
  for (const core::FullName& name : names) texts.push_back(name.text());
  return fmt::format("[{}]", fmt::join(texts, ", "));
}

/// A catalog of up to this many records is checked whole after every event that changes it. A
/// larger one is checked once for every share of this size that has changed, or the cost of filling
/// it would be quadratic.
constexpr std::size_t records_for_a_change = 64;

/// Each change is checked against the index entries that it touches. The check of the whole shows
/// what it did to the entries of other records, and any entry that no record accounts for.
class CatalogIndexes : public CatalogChecker {
 public:
  CatalogIndexes(const ledger::Ledger& ledger, sim::Referee& referee)
      : CatalogChecker(ledger, referee) {
    watch(&CatalogIndexes::on_change<core::Node>);
    watch(&CatalogIndexes::on_change<core::Instance>);
    watch(&CatalogIndexes::count_change<core::Check>);
    watch(&CatalogIndexes::count_change<core::Restoration>);
  }

  void at_rest() override {
    for (const auto& [name, cluster] : catalog().clusters) {
      check_whole(*cluster.catalog);
      for (const auto& [peer, peering] : cluster.catalog->peerings) {
        const ClusterLedger* exporter = catalog().linked_peer(cluster, peer);
        if (exporter == nullptr || any_hindered(cluster.servers) || any_hindered(exporter->servers))
          continue;
        const std::vector<core::FullName> names = exporter->exported_to(name);
        check_tracker(cluster, peer, &core::PeerStatus::imported, names);
        check_tracker(*exporter, name, &core::PeerStatus::exported, names);
      }
    }
  }

 private:
  /// Since the last check of the whole.
  struct Backlog {
    std::size_t changes = 0;
    bool is_due = false;
  };

  static bool indexed(const CatalogTables& tables, const core::Node& node) {
    const core::NodeKey* key = find_in(tables.nodes_by_id, {node.peer, node.id});
    return key != nullptr && *key == node.key();
  }
  static bool indexed(const CatalogTables& tables, const core::Instance& instance) {
    const auto* keys = find_in(tables.instances_by_service, instance.service_key());
    return keys != nullptr && keys->contains(instance.key());
  }
  /// What it is indexed under; nothing for a node without an ID.
  static std::optional<core::NodeId> entry_of(const core::Node& node) {
    return node.id ? std::optional(node.id) : std::nullopt;
  }
  static std::optional<core::ServiceKey> entry_of(const core::Instance& instance) {
    return instance.service_key();
  }

  template <class Record>
  void expect_indexed(const CatalogTables& tables, const Record& record, bool wanted) {
    referee().premise_held();
    if (indexed(tables, record) == wanted) return;
    referee().report({.what = "a catalog index differs from the records",
                      .keys = {key_of(record)},
                      .expected = (wanted ? "an entry for " : "no entry for ") + record.describe(),
                      .actual = wanted ? "none" : "one"});
  }

  template <class Record>
  void count_change(const ChangeOf<Record>& change) {
    const ClusterLedger& cluster = cluster_of(change);
    Backlog& backlog = backlogs_[change.holder];
    const auto [nodes, instances, checks] = cluster.sizes();
    if (++backlog.changes * records_for_a_change < nodes + instances + checks) return;
    if (std::exchange(backlog.is_due, true)) return;
    referee().feed().after_event([this, &cluster, &backlog] {
      backlog = {};
      check_whole(*cluster.catalog);
    });
  }

  template <class Record>
  void on_change(const ChangeOf<Record>& change) {
    count_change(change);
    const CatalogTables& tables = *cluster_of(change).catalog;
    if (change.after != nullptr)
      expect_indexed(tables, *change.after, entry_of(*change.after).has_value());
    if (change.before != nullptr &&
        (change.after == nullptr || entry_of(*change.before) != entry_of(*change.after))) {
      expect_indexed(tables, *change.before, false);
    }
  }

  template <class Entry>
  void expect_parent(const Entry& entry, bool present, std::string_view parent) {
    if (present) return;
    referee().report({.what = "a catalog record has lost what it belongs to",
                      .keys = {key_of(entry)},
                      .expected = fmt::format("its {}, or the record gone too", parent),
                      .actual = entry.describe()});
  }

  void check_whole(const CatalogTables& tables) {
    std::size_t entries = 0;
    for (const auto& [key, node] : tables.nodes) {
      expect_indexed(tables, node, static_cast<bool>(node.id));
      if (node.id) ++entries;
    }
    for (const auto& [key, instance] : tables.instances) {
      expect_indexed(tables, instance, true);
      expect_parent(instance, tables.nodes.contains(key.node), "node");
      ++entries;
    }
    for (const auto& [key, check] : tables.checks) {
      expect_parent(check, tables.nodes.contains(key.node), "node");
      expect_parent(check,
                    check.instance.empty() || tables.instances.contains(check.instance_key()),
                    "instance");
    }
    std::size_t found = tables.nodes_by_id.size();
    for (const auto& [service, keys] : tables.instances_by_service)
      found += std::max<std::size_t>(keys.size(), 1);
    if (found == entries) return;
    referee().report({.what = "a catalog index differs from the records",
                      .keys = {key_of(core::Restoration())},
                      .expected = fmt::format("{} entries", entries),
                      .actual = std::to_string(found)});
  }

  void check_tracker(const ClusterLedger& cluster, const std::string& peer,
                     std::vector<core::FullName> core::PeerStatus::* list,
                     const std::vector<core::FullName>& wanted) {
    referee().premise_held();
    const core::PeerTracker* tracker = cluster.tracker();
    const core::PeerStatus* status = tracker != nullptr ? find_in(*tracker, peer) : nullptr;
    if (status != nullptr && status->connected && status->*list == wanted) return;
    const bool connected = status != nullptr && status->connected;
    referee().report(
        {.what = connected ? "a peering's tracker differs from the exported names"
                           : "a peering's tracker shows no connection",
         .keys = {key_of(core::Peering{peer})},
         .expected = list_text(wanted),
         .actual = fmt::format("{} in {}", connected ? list_text(status->*list) : "no stream",
                               cluster.name)});
  }

  /// By the process that holds the catalog.
  std::map<Address, Backlog> backlogs_;
};

}  // namespace

std::unique_ptr<sim::Checker> recompute_catalog_indexes(const ledger::Ledger& ledger,
                                                        sim::Referee& referee) {
  return make<CatalogIndexes>(ledger, referee);
}

}  // namespace stalemate::invariants
