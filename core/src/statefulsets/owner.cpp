#include "statefulsets/owner.hpp"

#include "stalemate/core/statefulsets/probes.hpp"

namespace stalemate::core {

bool sheds_dependents(const Object& set) {
  return set.deleted &&
         (set.has_finalizer(orphan_finalizer) || set.has_finalizer(foreground_finalizer));
}

OwnerReference SetOwner::reference() const {
  return {stateful_set_kind, set_->name(), set_->uid, true, true};
}

bool SetOwner::may_adopt(const Object& object) const {
  return !set_->deleted && !object.deleted && object.controller() == nullptr &&
         spec().selector.matches(object.labels);
}

Object SetOwner::new_dependent(std::string_view kind, std::string name,
                               const PodTemplate& from) const {
  return {.key = {kind, {set_->ns(), std::move(name)}},
          .labels = from.labels ? *from.labels : spec().selector.labels,
          .owners = {reference()}};
}

Task<Status> SetOwner::record_current(ObjectPtr revision) {
  if (status().current_revision == revision->name()) co_return Done{};
  StatefulSetStatus next = status();
  next.current_revision = revision->name();
  const Result<ObjectPtr> written = co_await api_.call(
      UpdateStatus{set_->key, Preconditions::unchanged(*set_), Payload(std::move(next))});
  if (written) set_ = *written;
  co_return status_of(written);
}

Task<Status> SetOwner::confirm() {
  const Result<ObjectPtr> live = co_await api_.call(GetObject{set_->key});
  if (!live) co_return live.error();
  const Object& now = **live;
  if (now.uid != set_->uid || now.deleted.has_value() != set_->deleted.has_value() ||
      sheds_dependents(now)) {
    api_.process().reach(probe::stale_owner_noticed);
    co_return Error{Code::conflict, "the cached set has been deleted"};
  }
  co_return Done{};
}

Task<Result<ObjectPtr>> SetOwner::adopt(ObjectPtr orphan) {
  // The orphan was seen before this read. Had this set's own deletion released it, that shows now.
  if (const Status alive = co_await confirm(); !alive) co_return alive.error();
  api_.process().reach(probe::orphan_adopted);
  PatchObject patch{orphan->key, Preconditions::unchanged(*orphan),
                    [owner = reference()](Object& edited) { edited.owners.push_back(owner); }};
  co_return co_await api_.call(std::move(patch));
}

}  // namespace stalemate::core
