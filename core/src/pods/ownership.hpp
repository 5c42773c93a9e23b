// How a controller makes, adopts and lets go of dependents that it finds by a selector.
#pragma once

#include <string>

#include "stalemate/core/objects/work_queue.hpp"
#include "stalemate/records/pods.hpp"

namespace stalemate::core {

OwnerReference controller_reference(const Object& owner);

/// Reads the owner live. It fails with `conflict` if that has gone, or has another spec now.
Task<Status> confirm_owner(ServerList& api, ObjectPtr owner);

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
/// Queues the controllers of a dependent that has changed, or else the owners that may adopt it.
void wake_owners(const Object* before, const Object* after, const Informer& owners,
                 SelectorOf selector_of, WorkQueue& queue);
void wake_every(const Informer& owners, WorkQueue& queue);

/// Five letters for the end of a name. They spell no word.
std::string name_suffix(std::uint64_t bits);

}  // namespace stalemate::core
