#include "peering/importer.hpp"

#include "stalemate/core/catalog/probes.hpp"
#include "stalemate/runtime/backoff.hpp"

namespace stalemate::core {
namespace {

std::string list_text(const std::vector<FullName>& names) {
  std::string text;
  for (const FullName& name : names) text += (text.empty() ? "" : ", ") + name.text();
  return text;
}

}  // namespace

Importer::Importer(const Leader& leader, std::string cluster, Peering peering, PeerStatus& status)
    : leader_(leader),
      cluster_(std::move(cluster)),
      peering_(std::move(peering)),
      status_(status),
      tasks_(leader.process) {
  status_.connected = false;
  status_.imported.clear();
  tasks_.spawn(peering_.state == PeeringState::active ? run() : clear_out());
}

Task<> Importer::clear_out() {
  Backoff backoff(500ms);
  while (!co_await remove_nodes()) co_await leader_.process.sleep(backoff.next());
}

// The catalog takes no import for a peering that has ended, so one pass that succeeds is enough.
Task<Status> Importer::remove_nodes() {
  const auto& nodes = leader_.tables().nodes;
  for (;;) {
    const auto first = nodes.lower_bound({peer_});
    if (first == nodes.end() || first->first.peer != peer_) co_return Done{};
    leader_.process.reach(probe::imports_cleared);
    const Status removed = co_await leader_.write(Deregister{peer_, first->first.name});
    if (!removed) co_return removed;
  }
}

Task<> Importer::run() {
  Process& process = leader_.process;
  Backoff backoff(200ms);
  for (;;) {
    const Instant started = process.now();
    // Only the peer's leader accepts, so a round tries each of its servers with no wait between.
    for (const Address server : peering_.servers) {
      Stream stream = process.open(server, Subscribe{cluster_, peering_.generation});
      const Error end = co_await consume(stream);
      const bool was_connected = std::exchange(status_.connected, false);
      if (end.code == Code::expired) {
        // Once this is applied, another importer takes over. If it fails, the peer says so again.
        process.reach(probe::peering_terminated);
        static_cast<void>(co_await leader_.write(
            EndPeering{peer_, PeeringState::terminated, peering_.generation}));
      }
      if (was_connected) break;
    }
    co_await process.sleep(backoff.next_after(process.now() - started));
    process.reach(probe::peer_reconnected);
  }
}

Task<Error> Importer::consume(Stream& stream) {
  for (;;) {
    const Answer message = co_await stream.next();
    if (!message) co_return message.error();
    status_.connected = true;
    Receipt receipt;
    if (const auto* service = (*message)->as<ExportedService>()) receipt.name = service->name;
    if (const Status imported = co_await import(**message); !imported) {
      leader_.process.reach(probe::import_rejected);
      interrupted_ = true;
      receipt.error = imported.error();
    }
    stream.send(box(std::move(receipt)));
  }
}

Task<Status> Importer::import(const Message& message) {
  if (interrupted_) {
    // This also voids any write that timed out and is still on its way.
    if (const Status fresh = co_await leader_.replica.barrier(); !fresh) co_return fresh;
  }
  const auto* list = message.as<ExportedList>();
  // Inside a co_await, GCC 13 would make the arguments of both branches.
  Task<Status> importing =
      list != nullptr ? import_list(*list) : import_service(*message.as<ExportedService>());
  const Status imported = co_await importing;
  if (!imported || !std::exchange(interrupted_, false)) co_return imported;

  // An import that stopped midway may have left a node that no instance leads to.
  std::set<NodeKey> nodes;
  const auto& all = leader_.tables().nodes;
  for (auto node = all.lower_bound({peer_}); node != all.end() && node->first.peer == peer_;
       ++node) {
    if (!in_use(node->first)) nodes.insert(node->first);
  }
  co_return co_await remove_unused(std::move(nodes));
}

void Importer::track(const std::vector<FullName>& names) {
  status_.imported.clear();
  for (const FullName& name : names) {
    if (leader_.defects.peer_tracker_drops_namespace &&
        std::ranges::count(status_.imported, name.name, &FullName::name) > 0) {
      continue;
    }
    status_.imported.push_back(name);
  }
  if (!leader_.process.tracing()) return;
  leader_.process.log_about(Peering{peer_}, "gets the list [{}] from {}, and tracks [{}]",
                            list_text(names), peer_, list_text(status_.imported));
}

Task<Status> Importer::import_list(const ExportedList& list) {
  track(list.names);
  for (const FullName& stored : leader_.catalog.services_of(peer_)) {
    if (std::ranges::binary_search(list.names, stored)) continue;
    leader_.process.reach(probe::unexported_service_dropped);
    if (const Status dropped = co_await import_service({stored}); !dropped) co_return dropped;
  }
  co_return Done{};
}

Task<Status> Importer::import_service(ExportedService service) {
  for (ServiceEntry& entry : service.entries) {
    entry.node.peer = entry.instance.peer = peer_;
    for (Check& check : entry.checks) check.peer = peer_;
  }
  if (const Status written = co_await upsert(service); !written) co_return written;
  co_return co_await prune(service);
}

std::string Importer::identity_of(const Node& node) const {
  if (leader_.defects.peer_nodes_keyed_by_id) return node.id.text();
  return fold_case(node.name);
}

Task<Status> Importer::upsert(const ExportedService& service) {
  const CatalogTables& tables = leader_.tables();
  // All the nodes come first, because a rename removes instances.
  for (const ServiceEntry& entry : service.entries) {
    if (same_content(find_in(tables.nodes, entry.node.key()), entry.node)) continue;
    if (!entry.node.id) leader_.process.reach(probe::agentless_node_imported);
    if (const Status written = co_await leader_.write(Register{entry.node}); !written)
      co_return written;
  }

  std::map<std::pair<std::string, std::string>, Instance> stored;
  for (ServiceEntry& entry : leader_.catalog.view_of({peer_, service.name}).entries) {
    stored[{identity_of(entry.node), entry.instance.id}] = std::move(entry.instance);
  }
  for (const auto& [node, instance, checks] : service.entries) {
    const Instance* known = find_in(stored, {identity_of(node), instance.id});
    if (known != nullptr && known->service == instance.service && known->port == instance.port &&
        known->tags == instance.tags && known->details == instance.details) {
      leader_.process.log_about(
          instance, "skips importing {} on {}: under the node key '{}' it has an equal {}, on {}",
          instance.id, node.name, identity_of(node), known->id, known->node);
    } else {
      const Status written = co_await leader_.write(
          Register{.node = node, .instance = instance, .skip_node_update = true});
      if (!written) co_return written;
    }
    for (const Check& check : checks) {
      if (same_content(find_in(tables.checks, check.key()), check)) continue;
      const Status written = co_await leader_.write(
          Register{.node = node, .checks = std::vector(1, check), .skip_node_update = true});
      if (!written) co_return written;
    }
  }
  co_return Done{};
}

Task<Status> Importer::prune(const ExportedService& service) {
  std::set<EntryKey> instances;
  std::set<EntryKey> checks;
  for (const ServiceEntry& entry : service.entries) {
    instances.insert(entry.instance.key());
    for (const Check& check : entry.checks) checks.insert(check.key());
  }

  std::vector<Deregister> removals;
  std::set<NodeKey> vacated;
  for (const ServiceEntry& stored : leader_.catalog.view_of({peer_, service.name}).entries) {
    const Deregister on_node{peer_, stored.node.name, stored.instance.ns};
    if (!instances.contains(stored.instance.key())) {
      removals.emplace_back(on_node).instance = stored.instance.id;
      vacated.insert(stored.node.key());
      continue;
    }
    for (const Check& check : stored.checks) {
      if (!checks.contains(check.key())) removals.emplace_back(on_node).check = check.id;
    }
  }
  for (Deregister& removal : removals) {
    if (const Status removed = co_await leader_.write(std::move(removal)); !removed)
      co_return removed;
  }
  co_return co_await remove_unused(std::move(vacated));
}

bool Importer::in_use(const NodeKey& node) const {
  const auto instances = entries_on(leader_.tables().instances, node);
  if (leader_.defects.peer_cleanup_default_namespace_only) {
    return std::ranges::any_of(
        instances, [](const auto& entry) { return entry.first.ns == default_namespace; });
  }
  return !instances.empty();
}

Task<Status> Importer::remove_unused(std::set<NodeKey> nodes) {
  for (const NodeKey& node : nodes) {
    if (in_use(node)) {
      leader_.process.reach(probe::imported_node_kept);
      continue;
    }
    leader_.process.reach(probe::imported_node_removed);
    leader_.process.log_about(Node{peer_, node.name}, "finds no service left on {} from {}",
                              node.name, peer_);
    if (const Status removed = co_await leader_.write(Deregister{peer_, node.name}); !removed) {
      co_return removed;
    }
  }
  co_return Done{};
}

}  // namespace stalemate::core
