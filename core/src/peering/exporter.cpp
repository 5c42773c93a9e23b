#include "peering/exporter.hpp"

#include "stalemate/core/catalog/probes.hpp"
#include "stalemate/core/peering/protocol.hpp"
#include "stalemate/runtime/backoff.hpp"

namespace stalemate::core {
namespace {

/// Strips what means nothing to a peer. The checks collapse into one with the worst status, so
/// that a liveness check never crosses and guards a name on the other side.
ServiceEntry for_export(ServiceEntry entry) {
  entry.node.stamps = {};
  entry.node.has_agent = false;
  entry.instance.stamps = {};
  if (entry.checks.empty()) return entry;
  const Instance& instance = entry.instance;
  entry.checks = {{.node = instance.node,
                   .ns = instance.ns,
                   .id = instance.id + ":overall-check",
                   .name = "overall-check",
                   .instance = instance.id,
                   .status = entry.status(),
                   .service = instance.service,
                   .service_tags = instance.tags}};
  return entry;
}

class ExportSession {
 public:
  ExportSession(const Leader& leader, Subscribe request, Stream& stream, PeerStatus& status)
      : leader_(leader),
        peer_(std::move(request.peer)),
        generation_(request.generation),
        stream_(stream),
        status_(status),
        tasks_(leader.process) {}

  Task<> run() {
    tasks_.spawn(follow_catalog());
    while (const Answer message = co_await stream_.next()) {
      const Receipt& receipt = *(*message)->as<Receipt>();
      if (!receipt.error) {
        backoffs_.erase(receipt.name);
      } else if (awaiting_resend_.insert(receipt.name).second) {
        tasks_.spawn(resend(receipt.name));
      }
    }
  }

 private:
  struct Sent {
    CatalogIndex index = 0;
    std::vector<ServiceEntry> entries;
  };

  Task<> follow_catalog() {
    for (;;) {
      send_changes();
      co_await leader_.replica.progress().wait();
    }
  }

  /// Sends the resource as it is by then, and not as it was.
  Task<> resend(FullName name) {
    co_await leader_.process.sleep(backoffs_.try_emplace(name, 500ms).first->second.next());
    leader_.process.reach(probe::update_resent);
    awaiting_resend_.erase(name);
    if (name == FullName()) sent_list_.reset();
    sent_.erase(name);
    send_changes();
  }

  std::vector<FullName> exported_names() const {
    std::set<FullName> names;
    const std::set<Export>& exports = leader_.tables().exports;
    for (auto entry = exports.lower_bound({peer_}); entry != exports.end() && entry->peer == peer_;
         ++entry) {
      if (entry->service.name != every_service) {
        names.insert(entry->service);
        continue;
      }
      for (FullName& name : leader_.catalog.services_of("", entry->service.ns)) {
        names.insert(std::move(name));
      }
    }
    std::erase_if(names, [](const FullName& name) { return name.name == server_service; });
    return {names.begin(), names.end()};
  }

  /// Why the peer may no longer have the stream, if so.
  std::optional<Error> objection() const {
    if (leader_.catalog.active_peering(peer_) != nullptr) return std::nullopt;
    const Peering* ended = find_in(leader_.tables().peerings, peer_);
    if (ended != nullptr && ended->generation >= generation_)
      return Error{Code::expired, "the peering has ended"};
    return Error{Code::forbidden, "there is no peering with " + peer_};
  }

  void send_changes() {
    if (const std::optional<Error> reason = objection()) {
      stream_.close(*reason);
      return;
    }
    const std::vector<FullName> names = exported_names();
    if (names != sent_list_) {
      stream_.send(box(ExportedList{names}));
      sent_list_ = status_.exported = names;
      // The importer drops these, so if one comes back unchanged it must be sent again.
      std::erase_if(
          sent_, [&](const auto& sent) { return !std::ranges::binary_search(names, sent.first); });
    }
    for (const FullName& name : names) send_if_changed(name);
  }

  void send_if_changed(const FullName& name) {
    const auto [record, is_new] = sent_.try_emplace(name);
    Sent& sent = record->second;
    const ServiceKey key{"", name};
    const CatalogIndex index = leader_.catalog.index_of(key);
    if (std::exchange(sent.index, index) == index) return;
    std::vector<ServiceEntry> entries = leader_.catalog.view_of(key).entries;
    for (ServiceEntry& entry : entries) entry = for_export(std::move(entry));
    if (!is_new && entries == sent.entries) {
      leader_.process.reach(probe::update_suppressed);
      return;
    }
    sent.entries = entries;
    stream_.send(box(ExportedService{name, std::move(entries)}));
  }

  const Leader& leader_;
  std::string peer_;
  std::uint64_t generation_;
  Stream& stream_;
  PeerStatus& status_;
  std::optional<std::vector<FullName>> sent_list_;
  std::map<FullName, Sent> sent_;
  std::set<FullName> awaiting_resend_;
  std::map<FullName, Backoff> backoffs_;
  Scope tasks_;
};

}  // namespace

Task<> export_to(const Leader& leader, Subscribe request, Stream stream, PeerTracker& tracker) {
  // An earlier leader may have sent a newer state than this one has applied.
  if (const Status fresh = co_await leader.replica.barrier(); !fresh) {
    stream.close(fresh.error());
  } else {
    ExportSession session(leader, request, stream, tracker[request.peer]);
    co_await session.run();
  }
}

}  // namespace stalemate::core
