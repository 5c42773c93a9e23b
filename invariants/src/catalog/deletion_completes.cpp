
#include "catalog/catalog_checker.hpp"

namespace stalemate::invariants {
namespace {

using core::Peering;
using core::PeeringState;

class PeeringDeletions : public CatalogChecker {
 public:
  using CatalogChecker::CatalogChecker;

  void at_rest() override {
    for (const auto& [name, cluster] : catalog().clusters) {
      if (any_hindered(cluster.servers)) continue;
      for (const auto& [peer, peering] : cluster.catalog->peerings) {
        // A restore can give a cluster a peering with itself, which nothing serves.
        if (peering.state == PeeringState::active || peer == name) continue;
        referee().premise_held();
        check_imports_gone(cluster, peer);
        if (const ClusterLedger* other = core::find_in(catalog().clusters, peer))
          check_other_side(*other, name, peering);
      }
    }
  }

 private:
  void check_imports_gone(const ClusterLedger& cluster, const std::string& peer) {
    const auto first = cluster.catalog->nodes.lower_bound({peer});
    if (first == cluster.catalog->nodes.end() || first->first.peer != peer) return;
    referee().report({.what = "an import outlived its peering",
                      .keys = {key_of(first->second), key_of(Peering{peer})},
                      .expected = "it removed",
                      .actual = first->second.describe() + " in " + cluster.name});
  }

  void check_other_side(const ClusterLedger& other, const std::string& name, const Peering& ended) {
    const Peering* theirs = core::find_in(other.catalog->peerings, name);
    if (theirs == nullptr || theirs->state != PeeringState::active ||
        theirs->generation > ended.generation || any_hindered(other.servers)) {
      return;
    }
    referee().report({.what = "a peer never learned that its peering was deleted",
                      .keys = {key_of(*theirs), key_of(ended)},
                      .expected = "it terminated",
                      .actual = "it active in " + other.name});
  }
};

}  // namespace

std::unique_ptr<sim::Checker> await_peering_deletions(const ledger::Ledger& ledger,
                                                      sim::Referee& referee) {
  return make<PeeringDeletions>(ledger, referee);
}

}  // namespace stalemate::invariants
