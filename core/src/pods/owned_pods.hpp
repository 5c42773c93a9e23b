#pragma once

#include <map>
#include <string>
#include <vector>

#include "pods/ownership.hpp"
#include "pods/pod_group.hpp"

namespace stalemate::core {

/// A cache of pods, grouped by their controllers of one kind, and the writes that those make.
///
/// A controller must not count pods from a cache that lacks its own writes. So each write is
/// remembered, by the owner's UID, until the cache shows it. That needs no timeout: a write that
/// was answered has an event on its way, and a relist shows it too.
class OwnedPods {
 public:
  OwnedPods(ServerList& api, std::string_view owner_kind, Informer::Handler handler);

  Informer& informer() { return informer_; }
  const Informer& informer() const { return informer_; }
  /// It is valid until the task next waits.
  const PodGroup& of(Uid owner) const;
  /// If not, the handler will hear of one of the owner's pods.
  bool shows_writes_of(Uid owner);
  /// For when the owner has gone.
  void forget(Uid owner) { writes_.erase(owner); }

  /// Adopts the active orphans that match, and lets go of the active pods that no longer do.
  Task<Status> claim(ObjectPtr owner, LabelSelector selector, std::string_view finalizer = {});
  /// The owner has just been confirmed. A pod of that name that it has already is no failure.
  Task<Status> create(Object pod);
  /// Each is on condition that the pod is still as given.
  Task<Status> remove(ObjectPtr pod);
  Task<Result<ObjectPtr>> strip(ObjectPtr pod, std::string_view finalizer);

 private:
  struct Writes {
    Version newest = 0;
    /// States of pods that a write has replaced. The reply to a removal has no version of its own.
    std::vector<ObjectPtr> outdated;
  };

  void on_change(const Object* before, const Object* after);
  Uid owner_of(const Object* pod) const;
  void note_outdated(Uid owner, ObjectPtr pod);

  ServerList& api_;
  std::string_view owner_kind_;
  Informer::Handler handler_;
  std::map<Uid, PodGroup> groups_;
  std::map<Uid, Writes> writes_;
  Informer informer_;
};

/// The most pods that one sync makes or deletes, so that other owners get their turn.
inline constexpr int pods_per_sync = 500;

/// A pod of the owner, named `<stem><suffix>`.
Object make_pod(const Object& owner, const PodTemplate& from, std::string_view stem,
                std::string_view suffix);

}  // namespace stalemate::core
