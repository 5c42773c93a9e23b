#pragma once

#include <deque>
#include <set>

#include "stalemate/core/objects/kind_registry.hpp"
#include "stalemate/core/objects/work_queue.hpp"

namespace stalemate::core {

/// Deletes objects whose owners are gone, carries out orphan and foreground deletion, and empties
/// the kind of a deleted definition. Its caches only suggest where to look: whatever it acts on, it
/// first reads live.
class GarbageCollector {
 public:
  GarbageCollector(Process& process, std::vector<Address> api_servers, KindRegistry kinds);

  std::vector<const ObjectCache*> caches() const;

 private:
  enum class OwnerState : std::uint8_t { present, absent, awaiting_dependents };

  void watch_new_kinds();
  void watch(std::string_view kind);
  /// Null if there is none yet.
  const Informer* informer_of(std::string_view kind) const;
  void on_change(const Object* before, const Object* after);
  ObjectKey key_of(const OwnerReference& owner, const Object& dependent) const;
  ObjectPtr cached(const ObjectKey& key, Uid uid) const;
  std::vector<ObjectPtr> cached_dependents(Uid owner) const;

  Task<Status> sync(ObjectKey key);
  Task<Result<std::vector<ObjectPtr>>> live_dependents(ObjectPtr owner);
  Task<Status> orphan_dependents(ObjectPtr owner);
  /// The object, and each owner above it whose foreground deletion it holds up.
  Task<Result<std::set<Uid>>> waiting_for(ObjectPtr object);
  Task<Status> await_dependents(ObjectPtr owner);
  Task<Result<OwnerState>> state_of(ObjectKey owner, Uid uid);
  /// Either the cache lacks its kind's definition yet, or that has been deleted.
  Task<Result<OwnerState>> state_without_kind(ObjectKey owner);
  Task<Status> collect(ObjectPtr dependent);

  KindRegistry kinds_;
  ServerList api_;
  WorkQueue queue_;
  std::deque<Informer> informers_;
};

}  // namespace stalemate::core
