#pragma once

#include <functional>
#include <optional>

#include "stalemate/ledger/cluster.hpp"
#include "stalemate/ledger/objects.hpp"

namespace stalemate::ledger {

/// All that the invariants know about a run: what users asked for, what really ran, and read-only
/// views of raw state. The world fills it in. It holds none of the core's queries or helpers.
struct Ledger {
  Address user = Address::nobody;
  /// Rises each time that a process starts.
  std::function<std::uint32_t(Address)> incarnation_of;
  std::function<bool(Address)> is_running;
  std::function<std::string(Address)> name_of;

  std::optional<ObjectLedger> objects;

  std::map<std::string, ClusterLedger> clusters;
  /// By the address of each process that belongs to one.
  std::map<Address, ClusterLedger*> cluster_of;
  /// The state that each snapshot was taken of, by its bytes.
  std::map<std::string, core::CatalogTables, std::less<>> snapshots;
  /// Saves and loads with the core's own code, which is what snapshot-round-trip puts to the test.
  Result<core::CatalogTables> (*through_snapshot)(const core::CatalogTables&) = nullptr;

  /// The cluster that `importer` can import from under this name: each has an active peering
  /// with the other.
  const ClusterLedger* linked_peer(const ClusterLedger& importer, const std::string& peer) const;

  /// Forgets the history that nothing can be acting on any more.
  void on_rest();
};

}  // namespace stalemate::ledger
