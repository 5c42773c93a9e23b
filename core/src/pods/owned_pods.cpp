#include "pods/owned_pods.hpp"

#include <algorithm>

#include "pods/manifests.hpp"
#include "stalemate/core/pods/probes.hpp"

namespace stalemate::core {

OwnedPods::OwnedPods(ServerList& api, std::string_view owner_kind, Informer::Handler handler)
    : api_(api),
      owner_kind_(owner_kind),
      handler_(std::move(handler)),
      informer_(api, pod_kind, std::bind_front(&OwnedPods::on_change, this)) {}

Uid OwnedPods::owner_of(const Object* pod) const {
  const OwnerReference* owner = pod != nullptr ? pod->controller() : nullptr;
  return owner != nullptr && owner->kind == owner_kind_ ? owner->uid : Uid{};
}

void OwnedPods::on_change(const Object* before, const Object* after) {
  if (const auto group = groups_.find(owner_of(before)); group != groups_.end()) {
    group->second.remove(*before);
    if (group->second.empty()) groups_.erase(group);
  }
  if (owner_of(after) != Uid{})
    groups_[owner_of(after)].add(informer_.cache().objects.at(after->key.name), api_.process());
  handler_(before, after);
}

const PodGroup& OwnedPods::of(Uid owner) const {
  static const PodGroup none;
  // A story is to name the pods that a decision rested on.
  if (api_.process().tracing()) informer_.owned_by(owner);
  const PodGroup* group = find_in(groups_, owner);
  return group != nullptr ? *group : none;
}

bool OwnedPods::shows_writes_of(Uid owner) {
  const auto found = writes_.find(owner);
  if (found == writes_.end()) return true;
  auto& [newest, outdated] = found->second;
  while (!outdated.empty()) {
    const ObjectPtr* cached = find_in(informer_.cache().objects, outdated.back()->key.name);
    if (cached != nullptr && (*cached)->version <= outdated.back()->version) break;
    outdated.pop_back();
  }
  if (!outdated.empty() || informer_.version() < newest) {
    api_.process().reach(probe::own_write_awaited);
    return false;
  }
  writes_.erase(found);
  return true;
}

void OwnedPods::note_outdated(Uid owner, ObjectPtr pod) {
  if (owner != Uid{}) writes_[owner].outdated.push_back(std::move(pod));
}

Task<Status> OwnedPods::claim(ObjectPtr owner, LabelSelector selector, std::string_view finalizer) {
  std::vector<ObjectPtr> strays;
  for (const auto& [labels, alike] : of(owner->uid).by_labels()) {
    if (selector.matches(alike.begin()->second->labels)) continue;
    for (const auto& [name, pod] : alike) strays.push_back(pod);
  }
  for (const ObjectPtr& pod : strays) {
    if (const auto released = co_await release_dependent(api_, pod); !released)
      co_return released.error();
    note_outdated(owner->uid, pod);
  }
  for (const ObjectPtr& pod : orphans_for(*owner, selector, informer_)) {
    if (pod->status.as<PodStatus>().finished()) continue;
    if (const auto adopted = co_await adopt_dependent(api_, owner, pod, finalizer); !adopted)
      co_return adopted.error();
    note_outdated(owner->uid, pod);
  }
  co_return Done{};
}

Task<Status> OwnedPods::create(Object pod) {
  const ObjectKey key = pod.key;
  const Uid owner = pod.controller_uid();
  Result<ObjectPtr> stored =
      conflict_as_unavailable(co_await api_.call(CreateObject{std::move(pod)}));
  if (stored.failed_with(Code::already_exists)) {
    stored = co_await api_.call(GetObject{key});
    if (stored && (*stored)->controller_uid() != owner)
      co_return Error{Code::already_exists, key.text() + " is another's"};
    if (stored) api_.process().reach(probe::pod_found_after_lost_reply);
  }
  if (!stored) co_return stored.error();
  Version& newest = writes_[owner].newest;
  newest = std::max(newest, (*stored)->version);
  co_return Done{};
}

Task<Status> OwnedPods::remove(ObjectPtr pod) {
  // By version too: the pod may have been orphaned since, or have become the one worth keeping.
  const Status deleted = status_of(
      co_await api_.call(DeleteObject{pod->key, Preconditions::unchanged(*pod)}), Code::not_found);
  if (deleted) note_outdated(owner_of(pod.get()), pod);
  co_return deleted;
}

Task<Result<ObjectPtr>> OwnedPods::strip(ObjectPtr pod, std::string_view finalizer) {
  if (!pod->has_finalizer(finalizer)) co_return pod;
  Result<ObjectPtr> patched = gone_as_conflict(
      co_await api_.call(remove_finalizer(*pod, Preconditions::unchanged(*pod), finalizer)));
  if (patched) note_outdated(owner_of(pod.get()), pod);
  co_return patched;
}

Object make_pod(const Object& owner, const PodTemplate& from, std::string_view stem,
                std::string_view suffix) {
  constexpr std::size_t longest_stem = 58;
  return {.key = {pod_kind, {owner.ns(), std::string(stem.substr(0, longest_stem)).append(suffix)}},
          .labels = from.labels ? *from.labels : Labels(),
          .owners = {controller_reference(owner)},
          .spec = Payload(PodSpec{from}),
          .remainder = manifest::generated_from(stem)};
}

}  // namespace stalemate::core
