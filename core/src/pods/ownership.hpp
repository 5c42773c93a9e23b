// How a controller makes, adopts and lets go of dependents that it finds by a selector.
#pragma once

#include <string>

#include "stalemate/core/objects/work_queue.hpp"
#include "stalemate/records/pods.hpp"

namespace stalemate::core {

OwnerReference controller_reference(const Object& owner);

/// Reads the owner live. It fails with `conflict` if that has gone, or has another spec now.
Task<Status> confirm_owner(ServerList& api, ObjectPtr owner);

/// A sync that fails with `conflict` has met a change that its caches have yet to show. The event
/// for that change brings the next sync, so a retry or an alarm could only repeat a write that is
/// refused.
inline Status leave_conflict_to_event(const Status& outcome) {
  return status_of(outcome, Code::conflict);
}
/// A namespace that is being deleted takes nothing new, now or later. Any other 403 may pass.
inline bool is_namespace_closed(const Status& outcome) {
  return outcome.failed_with(Code::forbidden) &&
         outcome.error().message.ends_with("is in a namespace that is being deleted");
}
inline Status give_up_in_closed_namespace(const Status& outcome) {
  return is_namespace_closed(outcome) ? Done{} : outcome;
}
/// For a write of a cached object, whose removal is such a change too.
Result<ObjectPtr> gone_as_conflict(Result<ObjectPtr> written);
/// For a create, whose `conflict` is a race with no event to follow.
Result<ObjectPtr> conflict_as_unavailable(Result<ObjectPtr> created);

/// Those objects of the cache that the owner is to adopt.
std::vector<ObjectPtr> orphans_for(const Object& owner, const LabelSelector& selector,
                                   const Informer& cache);
/// It adds `finalizer` too, if there is one.
Task<Result<ObjectPtr>> adopt_dependent(ServerList& api, ObjectPtr owner, ObjectPtr orphan,
                                        std::string_view finalizer = {});
Task<Result<ObjectPtr>> release_dependent(ServerList& api, ObjectPtr dependent);

using SelectorOf = const LabelSelector& (*)(const Object& owner);
template <class Spec>
const LabelSelector& selector_in(const Object& owner) {
  return owner.spec.as<Spec>().selector;
}
/// Queues the controllers of a dependent that has changed, and the owners that might adopt it.
void wake_owners(const Object* before, const Object* after, const Informer& owners,
                 SelectorOf selector_of, WorkQueue& queue);
void wake_every(const Informer& owners, WorkQueue& queue);

/// Five letters for the end of a name. They spell no word.
std::string name_suffix(std::uint64_t bits);

}  // namespace stalemate::core
