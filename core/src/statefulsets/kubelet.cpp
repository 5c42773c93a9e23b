#include "stalemate/core/statefulsets/kubelet.hpp"

#include <algorithm>

#include "stalemate/core/pods/lifecycle.hpp"

namespace stalemate::core {
namespace {

constexpr std::size_t pod_workers = 10;

/// Whoever holds it will want to know how it ended.
bool outlives_its_containers(const Object& pod) {
  return pod.deleted && std::ranges::any_of(pod.finalizers, [](const std::string& name) {
           return name != orphan_finalizer && name != foreground_finalizer;
         });
}

}  // namespace

Kubelet::Kubelet(Process& process, std::vector<Address> api_servers, Runs runs)
    : runs_(std::move(runs)),
      api_(process, std::move(api_servers)),
      queue_(process, pod_workers, std::bind_front(&Kubelet::sync, this)),
      pods_(api_, pod_kind, [this](const Object*, const Object* pod) {
        if (pod != nullptr) queue_.add(pod->key);
      }) {
  queue_.start_after({&pods_});
}

Task<Status> Kubelet::sync(ObjectKey key) {
  const ObjectPtr pod = pods_.get(key.name);
  if (!pod) co_return Done{};
  const auto& status = pod->status.as<PodStatus>();
  if (outlives_its_containers(*pod) && !status.finished()) {
    RewriteObject stop = set_pod_state(*pod, PodState::failed, api_.process().wall_time());
    co_return status_of(co_await api_.call(std::move(stop)), Code::not_found);
  }
  // The name may be another pod's by the time that a request arrives.
  const Preconditions this_pod = Preconditions::same_object(*pod);
  if (pod->deleted) {
    if (!pod->in_grace_period) co_return Done{};
    DeleteObject final_delete{.key = key, .preconditions = this_pod, .skip_grace_period = true};
    co_return status_of(co_await api_.call(std::move(final_delete)), Code::not_found);
  }
  const PodTemplate& spec = pod->spec.as<PodSpec>().pod_template;
  if (status.phase != PodPhase::pending || (spec.unschedulable && node_of(*pod).empty()))
    co_return Done{};
  const bool runs = runs_(spec);
  if (!runs && status.address != 0) co_return Done{};
  co_return status_of(co_await api_.call(start_pod(*pod, runs, api_.process().wall_time())),
                      Code::not_found);
}

}  // namespace stalemate::core
