#include "pods/ownership.hpp"

#include "stalemate/core/pods/probes.hpp"

namespace stalemate::core {

OwnerReference controller_reference(const Object& owner) {
  return {owner.key.kind, owner.name(), owner.uid, true, true};
}

Task<Status> confirm_owner(ServerList& api, ObjectPtr owner) {
  const Result<ObjectPtr> live = co_await api.call(GetObject{owner->key});
  if (!live && !live.failed_with(Code::not_found)) co_return live.error();
  // A delete raises the generation too.
  if (live && (*live)->uid == owner->uid && (*live)->generation == owner->generation)
    co_return Done{};
  co_return Error{Code::conflict, "the cached " + owner->key.text() + " is out of date"};
}

Result<ObjectPtr> gone_as_conflict(Result<ObjectPtr> written) {
  if (written.failed_with(Code::not_found)) return Error{Code::conflict, written.error().message};
  return written;
}

Result<ObjectPtr> conflict_as_unavailable(Result<ObjectPtr> created) {
  if (created.failed_with(Code::conflict)) return Error{Code::unavailable, created.error().message};
  return created;
}

std::vector<ObjectPtr> orphans_for(const Object& owner, const LabelSelector& selector,
                                   const Informer& cache) {
  std::vector<ObjectPtr> orphans = cache.uncontrolled(owner.ns());
  std::erase_if(orphans, [&](const ObjectPtr& orphan) {
    return orphan->deleted || !selector.matches(orphan->labels);
  });
  return orphans;
}

Task<Result<ObjectPtr>> adopt_dependent(ServerList& api, ObjectPtr owner, ObjectPtr orphan,
                                        std::string_view finalizer) {
  // The orphan was seen before this read. Had the owner's own deletion released it, that shows now.
  if (const Status alive = co_await confirm_owner(api, owner); !alive) co_return alive.error();
  api.process().reach(probe::dependent_adopted);
  PatchObject patch{orphan->key, Preconditions::unchanged(*orphan),
                    [reference = controller_reference(*owner), finalizer](Object& edited) {
                      std::erase_if(edited.owners, [&](const OwnerReference& other) {
                        return other.uid == reference.uid;
                      });
                      edited.owners.push_back(reference);
                      if (!finalizer.empty() && !edited.has_finalizer(finalizer))
                        edited.finalizers.emplace_back(finalizer);
                    }};
  co_return gone_as_conflict(co_await api.call(std::move(patch)));
}

Task<Result<ObjectPtr>> release_dependent(ServerList& api, ObjectPtr dependent) {
  api.process().reach(probe::dependent_released);
  PatchObject patch{dependent->key, Preconditions::unchanged(*dependent), [](Object& edited) {
                      std::erase_if(edited.owners,
                                    [](const OwnerReference& owner) { return owner.controller; });
                    }};
  co_return gone_as_conflict(co_await api.call(std::move(patch)));
}

void wake_owners(const Object* before, const Object* after, const Informer& owners,
                 SelectorOf selector_of, WorkQueue& queue) {
  const ObjectCache& cache = owners.cache();
  for (const Object* state : {before, after}) {
    if (state == nullptr) continue;
    if (const OwnerReference* owner = state->controller()) {
      if (owner->kind == cache.kind) queue.add({cache.kind, {state->ns(), owner->name}});
      continue;
    }
    for (auto owner = cache.objects.lower_bound({state->ns(), ""});
         owner != cache.objects.end() && owner->first.ns == state->ns(); ++owner) {
      if (selector_of(*owner->second).matches(state->labels)) queue.add(owner->second->key);
    }
  }
}

void wake_every(const Informer& owners, WorkQueue& queue) {
  for (const auto& [name, owner] : owners.cache().objects) queue.add(owner->key);
}

std::string name_suffix(std::uint64_t bits) {
  constexpr std::string_view letters = "bcdfghjklmnpqrstvwxz2456789";
  std::string suffix;
  for (int i = 0; i < 5; ++i, bits /= letters.size()) suffix += letters[bits % letters.size()];
  return suffix;
}

}  // namespace stalemate::core
