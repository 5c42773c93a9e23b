
#include "catalog/catalog_checker.hpp"

namespace stalemate::invariants {
namespace {

using core::CatalogTables;
using core::Check;
using core::Instance;
using core::Node;

/// What an importer should hold under the name `peer`. No imported node is empty, since each is
/// here for an instance.
CatalogTables as_imported(const ClusterLedger& exporter, const std::string& importer) {
  const CatalogTables& source = *exporter.catalog;
  const std::vector<core::FullName> names = exporter.exported_to(importer);
  CatalogTables wanted;
  for (const auto& [key, original] : source.instances) {
    const Node* original_node = core::find_in(source.nodes, key.node);
    if (!key.node.peer.empty() || original_node == nullptr ||
        !std::ranges::binary_search(names, original.service_key().name)) {
      continue;
    }
    Node node = *original_node;
    Instance instance = original;
    node.peer = instance.peer = exporter.name;
    wanted.nodes[node.key()] = node;
    wanted.instances[instance.key()] = instance;

    for (const auto& [check_key, check] : core::entries_on(source.checks, key.node)) {
      if (!check.instance.empty() && check.instance_key() != key) continue;
      const Check overall{
          exporter.name, node.name,   instance.ns, instance.id + ":overall-check", "",
          instance.id,   check.status};
      Check& worst = wanted.checks.try_emplace(overall.key(), overall).first->second;
      const bool in_maintenance = check.id == core::maintenance_check_id(check.instance);
      worst.status =
          in_maintenance ? core::CheckStatus::maintenance : std::max(worst.status, check.status);
    }
  }
  return wanted;
}

template <class Key, class Record>
std::map<Key, Record> from_peer(const std::map<Key, Record>& table, const std::string& peer) {
  std::map<Key, Record> share;
  std::ranges::copy_if(table, std::inserter(share, share.end()),
                       [&](const auto& entry) { return entry.second.peer == peer; });
  return share;
}

class Imports : public CatalogChecker {
 public:
  using CatalogChecker::CatalogChecker;

  void at_rest() override {
    for (const auto& [name, importer] : catalog().clusters) {
      for (const auto& [peer, peering] : importer.catalog->peerings) {
        const ClusterLedger* exporter = catalog().linked_peer(importer, peer);
        if (exporter == nullptr || any_hindered(importer.servers) ||
            any_hindered(exporter->servers)) {
          continue;
        }
        compare(as_imported(*exporter, name), importer, peer);
      }
    }
  }

 private:
  void compare(const CatalogTables& wanted, const ClusterLedger& importer,
               const std::string& peer) {
    const CatalogTables& found = *importer.catalog;
    constexpr std::string_view subject = "an import";
    expect_equal(subject, importer.name, wanted.instances, from_peer(found.instances, peer),
                 [](const Instance& one, const Instance& other) {
                   return std::tie(one.id, one.service, one.port, one.tags, one.details) ==
                          std::tie(other.id, other.service, other.port, other.tags, other.details);
                 });
    expect_equal(subject, importer.name, wanted.nodes, from_peer(found.nodes, peer),
                 [](const Node& one, const Node& other) {
                   return std::tie(one.name, one.id, one.address) ==
                          std::tie(other.name, other.id, other.address);
                 });
    expect_equal(subject, importer.name, wanted.checks, from_peer(found.checks, peer),
                 [](const Check& one, const Check& other) {
                   return one.instance == other.instance && one.status == other.status;
                 });
  }
};

}  // namespace

std::unique_ptr<sim::Checker> compare_imports(const ledger::Ledger& ledger, sim::Referee& referee) {
  return make<Imports>(ledger, referee);
}

}  // namespace stalemate::invariants
