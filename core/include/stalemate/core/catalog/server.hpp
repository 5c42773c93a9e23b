#pragma once

#include "stalemate/core/catalog/catalog.hpp"
#include "stalemate/core/defects.hpp"
#include "stalemate/core/log/replica.hpp"

namespace stalemate::core {

struct Subscribe;

struct ServerConfig {
  /// The name that peers know this cluster by.
  std::string cluster;
  Address log = Address::nobody;
  Address gossip = Address::nobody;
};

/// Answers the requests of catalog_requests.hpp and catalog_queries.hpp from its own copy of the
/// catalog; every read is consistent. While it leads, it also reconciles the catalog with gossip
/// and runs the peering streams.
class CatalogServer {
 public:
  CatalogServer(Process& process, ServerConfig config, Defects defects = {});
  CatalogServer(const CatalogServer&) = delete;
  CatalogServer& operator=(const CatalogServer&) = delete;
  ~CatalogServer();

  const CatalogTables& tables() const { return catalog_.tables(); }
  /// Null unless it leads.
  const PeerTracker* tracker() const;

 private:
  struct Duties;

  template <class Command>
  void serve_write();
  Task<Result<NodeRecords>> get_node(GetNode request);
  Task<Result<ServiceView>> query(QueryService request);
  Task<Result<CatalogPage>> list(QueryCatalog request);
  Task<Result<SnapshotBytes>> save(SaveSnapshot request);
  Task<> serve_peer(Subscribe request, Stream stream);
  void on_applied(const Message& command, const Answer& outcome);
  void restart_duties();

  Process& process_;
  ServerConfig config_;
  Defects defects_;
  Catalog catalog_;
  Replica replica_;
  std::unique_ptr<Duties> duties_;
};

}  // namespace stalemate::core
