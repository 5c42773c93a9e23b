#include "stalemate/core/objects/api_server.hpp"

#include "kinds/registry_rules.hpp"
#include "objects/admission.hpp"
#include "stalemate/core/objects/definitions.hpp"
#include "stalemate/core/objects/probes.hpp"
#include "stalemate/records/pods.hpp"

namespace stalemate::core {
namespace {

/// Only a key that others write without pause loses this many races in a row.
constexpr int most_write_attempts = 8;

bool is_permanent(const ObjectKey& key) {
  const std::string& name = key.name.name;
  return key.kind == namespace_kind &&
         (name == default_namespace || name == "kube-system" || name == "kube-public");
}

ObjectPtr at_version(Object object, Version version) {
  object.version = version;
  return std::make_shared<const Object>(std::move(object));
}

/// The Node that every cluster has is no reason to watch its kind.
bool needs_no_collector(const Object& object) {
  return is_default_node(object) && object.owners.empty() && !object.deleted;
}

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
  if (const Status fresh = co_await replica_.barrier(); !fresh) co_return fresh.error();
  co_return kinds_;
}

std::vector<std::string_view> ApiServer::later_kinds_in(const std::string& ns) const {
  std::vector<std::string_view> names;
  for (const auto& [name, objects] : tables().by_kind) {
    const auto first = objects.lower_bound({ns, ""});
    if (first == objects.end() || (!ns.empty() && first->first.ns != ns)) continue;
    if (objects.size() == 1 && needs_no_collector(*first->second)) continue;
    const Kind* kind = kinds_.find(name);
    if (kind != nullptr && !kind->is_watched_from_the_start()) names.push_back(name);
  }
  return names;
}

void ApiServer::announce(std::string_view kind_name, Stream& stream) const {
  const Kind* kind = kinds_.find(kind_name);
  if (kind != nullptr && kind->watched_once_used) stream.send(box(KindInUse{kind->name}));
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
  if (request.names_later_kinds) list.later_kinds = later_kinds_in(request.ns);
  std::optional<ObjectsByName> earlier;
  if (request.exact && request.not_older_than && *request.not_older_than < list.version) {
    list.version = *request.not_older_than;
    if (!history_.reaches(list.version)) co_return Error{Code::expired, "that version is too old"};
    earlier = history_.rewind(tables().of_kind(request.kind), request.kind, list.version);
  }
  const ObjectsByName& objects = earlier ? *earlier : tables().of_kind(request.kind);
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
      key, std::nullopt,
      [&](const Kind& kind, const Object* stored) -> Result<Admitted> {
        const ObjectPtr space = tables().find({namespace_kind, {"", key.name.ns}});
        if (kind.namespaced) {
          if (const Status open = check_open(key, space.get()); !open) return open.error();
        }
        if (kind.is_defined && definition_of(tables(), kind.name)->deleted)
          return Error{Code::forbidden,
                       "create not allowed while custom resource definition is terminating"};

        Result<Admitted> admitted = admit_create(kind, request.object, uid, process_.wall_time());
        if (admitted && stored != nullptr) return name_taken(*stored);
        // Or the object could land after its namespace has been found empty.
        if (admitted && space) admitted->namespace_version = space->version;
        if (admitted && request.track_fields)
          request.track_fields(nullptr, request.object, *admitted->next);
        return admitted;
      },
      request.dry_run);
}

Task<Result<ObjectPtr>> ApiServer::update(UpdateObject request) {
  co_return co_await write(request.object.key, Preconditions::unchanged(request.object),
                           [&](const Kind& kind, const Object* stored) {
                             Object proposed = request.object;
                             proposed.managed_fields = stored->managed_fields;
                             return admit_update(kind, *stored, std::move(proposed));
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
  co_return co_await write(
      request.key, request.preconditions,
      [&](const Kind& kind, const Object* stored) -> Result<Admitted> {
        Result<Object> proposed = request.rewrite(*stored);
        if (!proposed) return proposed.error();
        const auto admit = request.of_status ? admit_all_but_spec : admit_update;
        Result<Admitted> admitted = admit(kind, *stored, *proposed);
        if (!admitted || !admitted->next || !request.track_fields) return admitted;
        request.track_fields(stored, *proposed, *admitted->next);
        return *admitted->next == *stored ? Admitted{} : admitted;
      },
      request.dry_run);
}

Task<Result<ObjectPtr>> ApiServer::remove(DeleteObject request) {
  if (is_permanent(request.key)) {
    co_return Error{Code::forbidden,
                    fmt::format("the {} namespace cannot be deleted", request.key.name.name)};
  }
  co_return co_await write(
      request.key, request.preconditions,
      [&](const Kind& kind, const Object* stored) {
        return admit_delete(kind, *stored, request, process_.wall_time());
      },
      request.dry_run);
}

Result<Admitted> ApiServer::decide_on(const ObjectKey& key, const Object* stored,
                                      std::optional<Preconditions> existing,
                                      const Decide& decide) const {
  const Kind* kind = kinds_.find(key.kind);
  if (kind == nullptr) return Error{Code::not_found, fmt::format("there is no kind {}", key.kind)};
  if (existing) {
    if (const Status met = check_preconditions(key, stored, *existing); !met) return met.error();
  }
  Result<Admitted> admitted = decide(*kind, stored);
  if (!admitted || !admitted->next) return admitted;
  Status fits = admit_to_registry(kinds_, *admitted->next, stored);
  if (fits && kind->allocate != nullptr)
    fits = kind->allocate(*admitted->next, stored, tables().of_kind(key.kind));
  if (!fits) return fits.error();
  return admitted;
}

Task<Result<ObjectPtr>> ApiServer::write(ObjectKey key, std::optional<Preconditions> existing,
                                         Decide decide, bool dry_run) {
  if (dry_run) {
    if (const Status fresh = co_await replica_.barrier(); !fresh) co_return fresh.error();
  }
  for (int attempt = 0; attempt < most_write_attempts; ++attempt) {
    const ObjectPtr stored = tables().find(key);
    std::string_view deleted_with_it;
    bool shows_removal = false;
    if (const Kind* kind = kinds_.find(key.kind)) {
      key.kind = kind->name;
      deleted_with_it = kind->deleted_with_it;
      shows_removal = kind->delete_returns_object;
    }
    Result<Admitted> admitted = decide_on(key, stored.get(), existing, decide);
    if (dry_run) {
      if (!admitted) co_return admitted.error();
      co_return admitted->next ? std::make_shared<const Object>(*admitted->next) : stored;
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
    if (key.kind == definition_kind) swap.newest_of_kind = tables().version;
    // Or the object could land after its kind has been found empty.
    if (!stored) swap.expected_definition = definition_of(tables(), key.kind);
    const ObjectPtr last = swap.next ? swap.next : stored;
    const Result<WatchEvent> swapped = co_await replica_.append(std::move(swap));
    if (swapped && !swapped->after && !deleted_with_it.empty()) {
      const DeleteObject companion{.key = {deleted_with_it, key.name}};
      if (tables().find(companion.key)) static_cast<void>(co_await remove(companion));
    }
    if (swapped && shows_removal && last == stored) co_return at_version(*last, swapped->version);
    if (swapped) co_return swapped->after ? swapped->after : last;
    if (!swapped.failed_with(Code::conflict)) co_return swapped.error();
    process_.reach(probe::write_raced);
  }
  co_return Error{Code::conflict, key.text() + " keeps changing"};
}

Task<> ApiServer::serve_watch(WatchObjects request, Stream stream) {
  if (!history_.reaches(request.after)) {
    process_.reach(probe::watch_expired);
    stream.close({Code::expired, "that version is too old"});
    co_return;
  }
  history_.for_each_after(request.after, request.kind,
                          [&](const MessagePtr& event) { stream.send(event); });
  if (request.announces_kinds) {
    for (const std::string_view kind : later_kinds_in({})) announce(kind, stream);
  }
  const auto watcher = watchers_.insert(watchers_.end(), {request, &stream});
  while (co_await stream.next()) stream.send(box(WatchProgress{request.kind, tables().version}));
  watchers_.erase(watcher);
}

void ApiServer::broadcast(const MessagePtr& event) {
  if (event->subject().kind == definition_kind) {
    learn_kinds();
    end_watches_of_old_form(*event->as<WatchEvent>());
  }
  history_.add(event);
  const WatchEvent& change = *event->as<WatchEvent>();
  const bool is_first = change.key().kind == kubernetes_node_kind ||
                        (!change.before && tables().of_kind(change.key().kind).size() == 1);
  for (const auto& [request, stream] : watchers_) {
    if (is_first && request.announces_kinds) announce(change.key().kind, *stream);
    // A client that listed on a server ahead of this one has seen some of these already.
    if (request.kind == event->subject().kind && tables().version > request.after) {
      stream->send(event);
    }
  }
}

void ApiServer::end_watches_of_old_form(const WatchEvent& change) {
  if (!change.before || (change.after && change.after->spec == change.before->spec)) return;
  const std::string_view kind = change.before->spec.as<DefinitionSpec>().kind->name;
  for (const Watcher& watcher : watchers_) {
    if (watcher.request.kind == kind)
      watcher.stream->close({Code::unavailable, "the kind's definition has changed"});
  }
}

void ApiServer::forget_history() {
  history_.restart_at(tables().version);
  for (const Watcher& watcher : watchers_) {
    watcher.stream->close({Code::expired, "the server's state was replaced"});
  }
}

}  // namespace stalemate::core
