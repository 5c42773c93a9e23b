#include "stalemate/ledger/ledger.hpp"

namespace stalemate::ledger {

const ClusterLedger* Ledger::linked_peer(const ClusterLedger& importer,
                                         const std::string& peer) const {
  const ClusterLedger* exporter = core::find_in(clusters, peer);
  const auto is_peered = [](const ClusterLedger& cluster, const std::string& other) {
    const core::Peering* peering = core::find_in(cluster.catalog->peerings, other);
    return peering != nullptr && peering->state == core::PeeringState::active;
  };
  const bool linked = exporter != nullptr && exporter != &importer && is_peered(importer, peer) &&
                      is_peered(*exporter, importer.name);
  return linked ? exporter : nullptr;
}

void Ledger::on_rest() {
  if (objects) objects->on_rest();
  for (auto& [name, cluster] : clusters) cluster.on_rest();
}

}  // namespace stalemate::ledger
