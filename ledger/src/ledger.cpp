#include "stalemate/ledger/ledger.hpp"

namespace stalemate::ledger {

const ClusterLedger* Ledger::linked_peer(const ClusterLedger& importer,
                                         const std::string& peer) const {
  const ClusterLedger* exporter = core::find_in(clusters, peer);
  const bool linked = exporter != nullptr && exporter != &importer &&
                      importer.catalog->peerings.contains(peer) &&
                      exporter->catalog->peerings.contains(importer.name);
  return linked ? exporter : nullptr;
}

void Ledger::on_rest() {
  if (objects) objects->on_rest();
  for (auto& [name, cluster] : clusters) cluster.on_rest();
}

}  // namespace stalemate::ledger
