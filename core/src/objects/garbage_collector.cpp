#include "stalemate/core/objects/garbage_collector.hpp"

#include "stalemate/core/objects/definitions.hpp"
#include "stalemate/core/objects/probes.hpp"

namespace stalemate::core {
namespace {

constexpr std::size_t collector_workers = 20;

bool finalizing_with(const Object& object, std::string_view finalizer) {
  return object.deleted && object.has_finalizer(finalizer);
}

/// By version: which references to drop was decided from these, and a user may have changed them.
PatchObject drop_owners(const Object& dependent, std::vector<Uid> owners) {
  return {dependent.key, Preconditions::unchanged(dependent),
          [owners = std::move(owners)](Object& edited) {
            std::erase_if(edited.owners, [&](const OwnerReference& owner) {
              return std::ranges::count(owners, owner.uid) > 0;
            });
          }};
}

/// A relist can skip an object's whole life, so no event need ever come for one that the cache has
/// not seen. Failing the sync looks again later.
Error not_cached_yet(const ObjectKey& key) {
  return {Code::unavailable, key.text() + " is not in the cache yet"};
}

}  // namespace

GarbageCollector::GarbageCollector(Process& process, std::vector<Address> api_servers,
                                   KindRegistry kinds)
    : kinds_(std::move(kinds)),
      api_(process, std::move(api_servers)),
      queue_(process, collector_workers, std::bind_front(&GarbageCollector::sync, this)) {
  watch_new_kinds();
  informers_.front().on_kind_in_use(std::bind_front(&GarbageCollector::watch, this));
  std::vector<Informer*> all;
  all.reserve(informers_.size());
  for (Informer& informer : informers_) all.push_back(&informer);
  queue_.start_after(std::move(all));
}

void GarbageCollector::watch_new_kinds() {
  for (const Kind& kind : kinds_.all()) {
    if (!kind.watched_once_used) watch(kind.name);
  }
}

void GarbageCollector::watch(std::string_view kind) {
  if (informer_of(kind) != nullptr) return;
  informers_.emplace_back(api_, kind, std::bind_front(&GarbageCollector::on_change, this));
}

const Informer* GarbageCollector::informer_of(std::string_view kind) const {
  for (const Informer& informer : informers_) {
    if (informer.cache().kind == kind) return &informer;
  }
  return nullptr;
}

std::vector<const ObjectCache*> GarbageCollector::caches() const {
  std::vector<const ObjectCache*> all;
  all.reserve(informers_.size());
  for (const Informer& informer : informers_) all.push_back(&informer.cache());
  return all;
}

ObjectKey GarbageCollector::key_of(const OwnerReference& owner, const Object& dependent) const {
  const Kind* kind = kinds_.find_owner(owner.kind);
  if (kind == nullptr) return {owner.kind, {dependent.ns(), owner.name}};
  return {kind->stored_name(), {kind->namespaced ? dependent.ns() : "", owner.name}};
}

ObjectPtr GarbageCollector::cached(const ObjectKey& key, Uid uid) const {
  const Informer* informer = informer_of(key.kind);
  ObjectPtr object = informer != nullptr ? informer->get(key.name) : nullptr;
  return object && object->uid == uid ? object : nullptr;
}

std::vector<ObjectPtr> GarbageCollector::cached_dependents(Uid owner) const {
  std::vector<ObjectPtr> dependents;
  for (const Informer& informer : informers_) {
    std::ranges::move(informer.owned_by(owner), std::back_inserter(dependents));
  }
  return dependents;
}

void GarbageCollector::on_change(const Object* before, const Object* after) {
  const Object& object = after != nullptr ? *after : *before;
  if (object.key.kind == definition_kind) {
    kinds_ = kinds_.with_definitions(informer_of(definition_kind)->cache().objects);
    watch_new_kinds();
    if (after != nullptr && after->deleted) queue_.add(object.key);
    for (const auto& [name, definition] : informer_of(definition_kind)->cache().objects) {
      if (waits_for_a_name(*definition)) queue_.add(definition->key);
    }
  }
  const bool awaits_dependents = finalizing_with(object, foreground_finalizer);
  if (after == nullptr || awaits_dependents) {
    for (const ObjectPtr& dependent : cached_dependents(object.uid)) queue_.add(dependent->key);
  }
  if (after != nullptr && (awaits_dependents || finalizing_with(object, orphan_finalizer))) {
    queue_.add(object.key);
  }
  for (const Object* state : {before, after}) {
    if (state == nullptr) continue;
    for (const OwnerReference& reference : state->owners) {
      const ObjectPtr owner = cached(key_of(reference, object), reference.uid);
      const bool owner_waits = owner && finalizing_with(*owner, foreground_finalizer);
      if (owner_waits) queue_.add(owner->key);
      if (state == after && (!owner || owner_waits)) queue_.add(object.key);
    }
  }
}

Task<Status> GarbageCollector::sync(ObjectKey key) {
  const Result<ObjectPtr> live = co_await api_.call(GetObject{std::move(key)});
  if (!live) co_return status_of(live, Code::not_found);
  const ObjectPtr& object = *live;
  if (object->key.kind == definition_kind && finalizing_with(*object, definition_finalizer))
    co_return co_await empty_definition(api_, object);
  if (waits_for_a_name(*object)) {
    if (Status claimed = co_await claim_names_if_free(api_, kinds_, object); !claimed)
      co_return claimed;
  }
  if (finalizing_with(*object, orphan_finalizer)) co_return co_await orphan_dependents(object);
  if (finalizing_with(*object, foreground_finalizer)) co_return co_await await_dependents(object);
  co_return co_await collect(object);
}

Task<Result<std::vector<ObjectPtr>>> GarbageCollector::live_dependents(ObjectPtr owner) {
  auto objects = co_await list_every_kind(api_, kinds_, owner->ns());
  if (objects)
    std::erase_if(*objects, [&](const ObjectPtr& item) { return !item->has_owner(owner->uid); });
  co_return objects;
}

Task<Status> GarbageCollector::orphan_dependents(ObjectPtr owner) {
  const auto dependents = co_await live_dependents(owner);
  if (!dependents) co_return dependents.error();
  for (const ObjectPtr& dependent : *dependents) {
    api_.process().reach(probe::dependent_orphaned);
    const Status released =
        status_of(co_await api_.call(drop_owners(*dependent, {owner->uid})), Code::not_found);
    if (!released) co_return released;
  }
  co_return status_of(co_await api_.call(remove_finalizer(
                          *owner, Preconditions::same_object(*owner), orphan_finalizer)),
                      Code::not_found);
}

Task<Result<std::set<Uid>>> GarbageCollector::waiting_for(ObjectPtr object) {
  std::set<Uid> waiting{object->uid};
  for (std::vector unvisited{std::move(object)}; !unvisited.empty();) {
    const ObjectPtr dependent = std::move(unvisited.back());
    unvisited.pop_back();
    for (const OwnerReference& reference : dependent->owners) {
      if (!reference.blocks_owner_deletion || waiting.contains(reference.uid)) continue;
      const Result<ObjectPtr> owner = co_await api_.call(GetObject{key_of(reference, *dependent)});
      if (owner.failed_with(Code::not_found)) continue;
      if (!owner) co_return owner.error();
      if ((*owner)->uid != reference.uid || !finalizing_with(**owner, foreground_finalizer))
        continue;
      waiting.insert(reference.uid);
      unvisited.push_back(*owner);
    }
  }
  co_return waiting;
}

Task<Status> GarbageCollector::await_dependents(ObjectPtr owner) {
  const auto dependents = co_await live_dependents(owner);
  if (!dependents) co_return dependents.error();
  // In a cycle of owners, each would wait for the next for ever.
  const auto cycle = co_await waiting_for(owner);
  if (!cycle) co_return cycle.error();
  for (const ObjectPtr& dependent : *dependents) {
    if (cycle->contains(dependent->uid)) continue;
    const auto reference = std::ranges::find(dependent->owners, owner->uid, &OwnerReference::uid);
    if (!reference->blocks_owner_deletion) continue;
    // With this UID and another name, it leads nowhere, and no news of it would come back here.
    if (key_of(*reference, *dependent).name != owner->key.name) continue;
    api_.process().reach(probe::foreground_deletion_waited);
    const ObjectPtr known = cached(dependent->key, dependent->uid);
    if (!known || !known->has_owner(owner->uid)) co_return not_cached_yet(dependent->key);
    co_return Done{};
  }
  co_return status_of(co_await api_.call(remove_finalizer(
                          *owner, Preconditions::same_object(*owner), foreground_finalizer)),
                      Code::not_found);
}

Task<Result<GarbageCollector::OwnerState>> GarbageCollector::state_of(ObjectKey owner, Uid uid) {
  const Result<ObjectPtr> live = co_await api_.call(GetObject{std::move(owner)});
  if (!live && !live.failed_with(Code::not_found)) co_return live.error();
  if (!live || (*live)->uid != uid) co_return OwnerState::absent;
  co_return finalizing_with(**live, foreground_finalizer) ? OwnerState::awaiting_dependents
                                                          : OwnerState::present;
}

Task<Result<GarbageCollector::OwnerState>> GarbageCollector::state_without_kind(ObjectKey owner) {
  const Result<KindRegistry> kinds = co_await api_.call(DiscoverKinds{});
  if (!kinds) co_return kinds.error();
  // Without its kind's scope, the key may be wrong, and the owner would seem to be gone.
  if (kinds->find(owner.kind) != nullptr) co_return not_cached_yet(owner);
  co_return OwnerState::absent;
}

Task<Status> GarbageCollector::collect(ObjectPtr dependent) {
  std::vector<Uid> leaving;
  bool awaited = false;
  Status later = Done{};
  for (const OwnerReference& owner : dependent->owners) {
    const ObjectKey key = key_of(owner, *dependent);
    const Kind* kind = kinds_.find_owner(owner.kind);
    // As in Kubernetes, an owner that cannot be looked up keeps its dependent.
    if (is_unknown_owner_kind(owner.kind) &&
        (kind == nullptr || (kind->namespaced && key.name.ns.empty())))
      continue;
    const Result<OwnerState> state =
        co_await (kind != nullptr ? state_of(key, owner.uid) : state_without_kind(key));
    if (!state) co_return state.error();
    if (*state != OwnerState::present) {
      leaving.push_back(owner.uid);
      awaited = awaited || *state == OwnerState::awaiting_dependents;
    } else if (!cached(key, owner.uid)) {
      // Nothing has announced its kind, if it is the Node that was there from the start.
      if (kind != nullptr && kind->watched_once_used) watch(kind->name);
      later = not_cached_yet(key);
    }
  }
  if (leaving.empty()) co_return later;

  if (leaving.size() < dependent->owners.size()) {
    api_.process().reach(probe::kept_for_second_owner);
    const Status patched = status_of(co_await api_.call(drop_owners(*dependent, leaving)));
    co_return patched ? later : patched;
  }
  if (dependent->deleted) co_return Done{};
  api_.process().reach(probe::dependent_collected);
  const bool pass_down = awaited && !cached_dependents(dependent->uid).empty();
  co_return status_of(co_await api_.call(DeleteObject{
                          dependent->key, Preconditions::unchanged(*dependent),
                          pass_down ? Propagation::foreground : Propagation::background}),
                      Code::not_found);
}

}  // namespace stalemate::core
