#include "stalemate/core/catalog/server.hpp"

#include "catalog/details_rules.hpp"
#include "membership/reconciler.hpp"
#include "peering/exporter.hpp"
#include "peering/importer.hpp"
#include "stalemate/core/catalog/probes.hpp"
#include "stalemate/core/catalog/snapshot.hpp"

namespace stalemate::core {

/// All that runs only on the leader. Destroying it cancels the tasks and closes the streams.
struct CatalogServer::Duties {
  Duties(Leader role, const ServerConfig& server)
      : leader(role), config(server), reconciler(leader, server.gossip), sessions(role.process) {
    start_importers();
  }

  /// Each importer serves one state of its peering, and is replaced when that changes.
  void start_importers() {
    for (const auto& [peer, peering] : leader.tables().peerings) {
      // A snapshot of one of its peers gives a cluster a peering with itself.
      if (peer == config.cluster) continue;
      const Importer* present = find_in(importers, peer);
      if (present != nullptr && present->peering() == peering) continue;
      importers.erase(peer);
      importers.try_emplace(peer, leader, config.cluster, peering, tracker[peer]);
    }
  }

  Leader leader;
  const ServerConfig& config;
  PeerTracker tracker;
  MemberReconciler reconciler;
  std::map<std::string, Importer> importers;
  Scope sessions;
};

template <class Command>
void CatalogServer::serve_write() {
  process_.serve<Command>([this](const Command& command) { return replica_.append(command); });
}

CatalogServer::CatalogServer(Process& process, ServerConfig config, Defects defects)
    : process_(process),
      config_(std::move(config)),
      defects_(defects),
      replica_(process, config_.log, catalog_,
               {.applied = std::bind_front(&CatalogServer::on_applied, this),
                .installed = [this] { restart_duties(); },
                .leadership_changed = [this] { restart_duties(); }}) {
  serve_write<Register>();
  serve_write<Deregister>();
  serve_write<WritePeering>();
  serve_write<EndPeering>();
  serve_write<SetExport>();
  serve_write<RestoreSnapshot>();
  process.serve<GetNode>(std::bind_front(&CatalogServer::get_node, this));
  process.serve<QueryService>(std::bind_front(&CatalogServer::query, this));
  process.serve<QueryCatalog>(std::bind_front(&CatalogServer::list, this));
  process.serve<AskIfLeader>([this](const AskIfLeader&) { return replica_.leading_term() != 0; });
  process.serve<SaveSnapshot>(std::bind_front(&CatalogServer::save, this));
  process.accept<Subscribe>(std::bind_front(&CatalogServer::serve_peer, this));
}

CatalogServer::~CatalogServer() = default;

const PeerTracker* CatalogServer::tracker() const {
  return duties_ ? &duties_->tracker : nullptr;
}

void CatalogServer::on_applied(const Message& command, const Answer& outcome) {
  if (!duties_ || !outcome) return;
  // All that the duties remember, of what they have written and sent, is void after a restore.
  if (command.as<RestoreSnapshot>() != nullptr) {
    restart_duties();
    duties_->reconciler.spare_agentless_nodes();
  }
  if (command.subject().kind == peering_kind) duties_->start_importers();
}

void CatalogServer::restart_duties() {
  duties_.reset();
  const Term term = replica_.leading_term();
  if (term == 0) return;
  duties_ = std::make_unique<Duties>(Leader{process_, replica_, catalog_, defects_, term}, config_);
}

Task<Result<NodeRecords>> CatalogServer::get_node(GetNode request) {
  if (const Status fresh = co_await replica_.barrier(); !fresh) co_return fresh.error();
  co_return catalog_.records_of({"", fold_case(request.name)});
}

Task<Result<ServiceView>> CatalogServer::query(QueryService request) {
  const Instant deadline = process_.now() + request.wait;
  request.service.name.name = fold_case(request.service.name.name);
  if (const Status fresh = co_await replica_.barrier(); !fresh) co_return fresh.error();
  bool blocked = false;
  while (catalog_.epoch() == request.epoch && catalog_.index_of(request.service) <= request.index) {
    blocked = co_await replica_.progress().wait_until(deadline);
    if (!blocked) break;
  }
  if (blocked) {
    process_.reach(catalog_.epoch() == request.epoch ? probe::blocking_query_woken
                                                     : probe::blocking_query_reset);
  }
  co_return catalog_.view_of(request.service);
}

Task<Result<CatalogPage>> CatalogServer::list(QueryCatalog request) {
  if (const Status valid = check_query(request); !valid) co_return valid.error();
  const Duration wait = request.wait > 0s ? request.wait : QueryCatalog::usual_wait;
  const Instant deadline = process_.now() + std::min(wait, QueryCatalog::longest_wait);
  if (!request.allows_stale) {
    if (const Status fresh = co_await replica_.barrier(); !fresh) co_return fresh.error();
  }
  const std::uint64_t epoch = catalog_.epoch();
  while (catalog_.epoch() == epoch && catalog_.index_of_page(request) <= request.index) {
    if (!co_await replica_.progress().wait_until(deadline)) break;
  }
  co_return catalog_.page_of(request);
}

Task<Result<SnapshotBytes>> CatalogServer::save(SaveSnapshot /*request*/) {
  if (const Status fresh = co_await replica_.barrier(); !fresh) co_return fresh.error();
  co_return std::make_shared<const std::string>(save_snapshot(tables()));
}

Task<> CatalogServer::serve_peer(Subscribe request, Stream stream) {
  if (duties_) {
    duties_->sessions.spawn(
        export_to(duties_->leader, std::move(request), std::move(stream), duties_->tracker));
  } else {
    stream.close({Code::unavailable, "this server is not the leader"});
  }
  co_return;
}

}  // namespace stalemate::core
