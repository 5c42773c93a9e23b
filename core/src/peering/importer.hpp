#pragma once

#include "catalog/leader.hpp"
#include "stalemate/core/peering/protocol.hpp"

namespace stalemate::core {

/// Keeps one peer's key space in the catalog equal to what that peer exports. Each step is a write
/// of its own, so readers see the states in between, and an error stops midway with a NACK. For a
/// peering that has ended, it empties that key space.
class Importer {
 public:
  Importer(const Leader& leader, std::string cluster, Peering peering, PeerStatus& status);

  const Peering& peering() const { return peering_; }

 private:
  Task<> run();
  /// Returns why the stream ended.
  Task<Error> consume(Stream& stream);
  Task<> clear_out();
  Task<Status> remove_nodes();
  Task<Status> import(const Message& message);
  Task<Status> import_list(const ExportedList& list);
  Task<Status> import_service(ExportedService service);
  Task<Status> upsert(const ExportedService& service);
  Task<Status> prune(const ExportedService& service);
  Task<Status> remove_unused(std::set<NodeKey> nodes);
  void track(const std::vector<FullName>& names);
  std::string identity_of(const Node& node) const;
  bool in_use(const NodeKey& node) const;

  const Leader& leader_;
  std::string cluster_;
  Peering peering_;
  const std::string& peer_ = peering_.peer;
  PeerStatus& status_;
  /// An import may have stopped midway: here, or on an earlier leader.
  bool interrupted_ = true;
  Scope tasks_;
};

}  // namespace stalemate::core
