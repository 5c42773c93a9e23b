#include "stalemate/core/objects/api_server.hpp"

#include "kinds/registry_rules.hpp"
#include "objects/admission.hpp"
#include "stalemate/core/objects/probes.hpp"

namespace stalemate::core {
namespace {

constexpr std::size_t watch_history_length = 1000;
/// Only a key that others write without pause loses this many races in a row.
constexpr int most_write_attempts = 8;

}  // namespace

ApiServer::ApiServer(Process& process, Address log, KindRegistry kinds)
    : process_(process),
      kinds_(std::move(kinds)),
      replica_(process, log, store_,
               {.applied =
                    [this](const Message&, const Answer& outcome) {
                      if (outcome) broadcast(*outcome);
                    },
                .installed =
                    [this] {
                      learn_kinds();
                      forget_history();
                    }}) {
  process.serve<DiscoverKinds>(std::bind_front(&ApiServer::discover, this));
  process.serve<GetObject>(std::bind_front(&ApiServer::get, this));
  process.serve<ListObjects>(std::bind_front(&ApiServer::list, this));
  process.serve<CreateObject>(std::bind_front(&ApiServer::create, this));
  process.serve<UpdateObject>(std::bind_front(&ApiServer::update, this));
  process.serve<UpdateStatus>(std::bind_front(&ApiServer::update_status, this));
  process.serve<PatchObject>(std::bind_front(&ApiServer::patch, this));
  process.serve<RewriteObject>(std::bind_front(&ApiServer::rewrite, this));
  process.serve<DeleteObject>(std::bind_front(&ApiServer::remove, this));
  process.accept<WatchObjects>(std::bind_front(&ApiServer::serve_watch, this));
}

void ApiServer::learn_kinds() {
  kinds_ = kinds_.with_definitions(tables().of_kind(definition_kind));
}

Task<Result<KindRegistry>> ApiServer::discover(DiscoverKinds /*request*/) {
  if (kinds_.can_grow()) {
    if (const Status fresh = co_await replica_.barrier(); !fresh) co_return fresh.error();
  }
  co_return kinds_;
}

Task<Result<ObjectPtr>> ApiServer::get(GetObject request) {
  if (const Status fresh = co_await replica_.barrier(); !fresh) co_return fresh.error();
  const ObjectPtr object = tables().find(request.key);
  const Status found = check_preconditions(request.key, object.get(), {});
  if (!found) co_return found.error();
  co_return object;
}

Task<Result<ObjectList>> ApiServer::list(ListObjects request) {
  if (!request.not_older_than || tables().version < *request.not_older_than) {
    if (request.not_older_than) process_.reach(probe::relist_met_lagging_server);
    if (const Status fresh = co_await replica_.barrier(); !fresh) co_return fresh.error();
  }
  ObjectList list{.version = tables().version};
  const ObjectsByName& objects = tables().of_kind(request.kind);
  for (auto item = objects.lower_bound({request.ns, ""}); item != objects.end(); ++item) {
    if (!request.ns.empty() && item->first.ns != request.ns) break;
    list.items.push_back(item->second);
  }
  co_return list;
}

Task<Result<ObjectPtr>> ApiServer::create(CreateObject request) {
  const ObjectKey key = request.object.key;
  // A restarted server must not repeat its predecessor's UIDs, and zero is none.
  const Uid uid{process_.ports().random("uid", key.name.name) | 1U};
  co_return co_await write(
      key, std::nullopt, [&](const Kind& kind, const Object* stored) -> Result<Admitted> {
        const ObjectPtr space = tables().find({namespace_kind, {"", key.name.ns}});
        if (kind.namespaced) {
          if (const Status open = check_open(key, space.get()); !open) return open.error();
        }
        if (stored != nullptr) return name_taken(*stored);
        Result<Admitted> admitted = admit_create(kind, request.object, uid, process_.wall_time());
        // Or the object could land after its namespace has been found empty.
        if (admitted && space) admitted->namespace_version = space->version;
        return admitted;
      });
}

Task<Result<ObjectPtr>> ApiServer::update(UpdateObject request) {
  co_return co_await write(request.object.key, Preconditions::unchanged(request.object),
                           [&](const Kind& kind, const Object* stored) {
                             return admit_update(kind, *stored, request.object);
                           });
}

Task<Result<ObjectPtr>> ApiServer::update_status(UpdateStatus request) {
  co_return co_await write(request.key, request.preconditions,
                           [&](const Kind& kind, const Object* stored) {
                             return admit_status(kind, *stored, request.status);
                           });
}

Task<Result<ObjectPtr>> ApiServer::patch(PatchObject request) {
  co_return co_await write(request.key, request.preconditions,
                           [&](const Kind& kind, const Object* stored) {
                             Object proposed = *stored;
                             request.edit(proposed);
                             return admit_update(kind, *stored, std::move(proposed));
                           });
}

Task<Result<ObjectPtr>> ApiServer::rewrite(RewriteObject request) {
  co_return co_await write(request.key, request.preconditions,
                           [&](const Kind& kind, const Object* stored) -> Result<Admitted> {
                             Result<Object> proposed = request.rewrite(*stored);
                             if (!proposed) return proposed.error();
                             const auto admit =
                                 request.of_status ? admit_all_but_spec : admit_update;
                             return admit(kind, *stored, std::move(*proposed));
                           });
}

Task<Result<ObjectPtr>> ApiServer::remove(DeleteObject request) {
  if (request.key.kind == namespace_kind && request.key.name.name == default_namespace) {
    co_return Error{Code::forbidden, "the default namespace cannot be deleted"};
  }
  co_return co_await write(request.key, request.preconditions,
                           [&](const Kind& kind, const Object* stored) {
                             return admit_delete(kind, *stored, request, process_.wall_time());
                           });
}

Task<Result<ObjectPtr>> ApiServer::write(ObjectKey key, std::optional<Preconditions> existing,
                                         Decide decide) {
  for (int attempt = 0; attempt < most_write_attempts; ++attempt) {
    const ObjectPtr stored = tables().find(key);
    const Kind* kind = kinds_.find(key.kind);
    if (kind != nullptr) key.kind = kind->name;
    Status met = existing ? check_preconditions(key, stored.get(), *existing) : Done{};
    if (kind == nullptr) met = Error{Code::not_found, fmt::format("there is no kind {}", key.kind)};
    Result<Admitted> admitted = met ? decide(*kind, stored.get()) : met.error();
    if (admitted && admitted->next) {
      const Status fits = admit_to_registry(kinds_, *admitted->next, stored.get());
      if (!fits) admitted = fits.error();
    }

    if (!admitted || (!admitted->next && !admitted->remove)) {
      // No swap will test this decision, and the first read may have been stale.
      if (attempt > 0 && admitted) co_return stored;
      if (attempt > 0) co_return admitted.error();
      if (const Status fresh = co_await replica_.barrier(); !fresh) co_return fresh.error();
      continue;
    }

    SwapObject swap{key, stored ? stored->version : 0, nullptr, admitted->remove,
                    admitted->namespace_version};
    if (admitted->next) swap.next = std::make_shared<const Object>(std::move(*admitted->next));
    if (key.kind == definition_kind && !stored)
      swap.expected_count = tables().of_kind(key.kind).size();
    const ObjectPtr last = swap.next ? swap.next : stored;
    const Result<WatchEvent> swapped = co_await replica_.append(std::move(swap));
    if (swapped) co_return swapped->after ? swapped->after : last;
    if (!swapped.failed_with(Code::conflict)) co_return swapped.error();
    process_.reach(probe::write_raced);
  }
  co_return Error{Code::conflict, key.text() + " keeps changing"};
}

Task<> ApiServer::serve_watch(WatchObjects request, Stream stream) {
  if (request.after < history_start_) {
    process_.reach(probe::watch_expired);
    stream.close({Code::expired, "that version is too old"});
    co_return;
  }
  for (std::size_t i = request.after - history_start_; i < history_.size(); ++i) {
    if (history_[i]->subject().kind == request.kind) stream.send(history_[i]);
  }
  const auto watcher = watchers_.insert(watchers_.end(), {request, &stream});
  static_cast<void>(co_await stream.next());
  watchers_.erase(watcher);
}

void ApiServer::broadcast(const MessagePtr& event) {
  if (event->subject().kind == definition_kind) learn_kinds();
  history_.push_back(event);
  if (history_.size() > watch_history_length) {
    history_.pop_front();
    ++history_start_;
  }
  for (const auto& [request, stream] : watchers_) {
    // A client that listed on a server ahead of this one has seen some of these already.
    if (request.kind == event->subject().kind && tables().version > request.after) {
      stream->send(event);
    }
  }
}

void ApiServer::forget_history() {
  history_.clear();
  history_start_ = tables().version;
  for (const Watcher& watcher : watchers_) {
    watcher.stream->close({Code::expired, "the server's state was replaced"});
  }
}

}  // namespace stalemate::core
