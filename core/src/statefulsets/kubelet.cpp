#include "stalemate/core/statefulsets/kubelet.hpp"

namespace stalemate::core {
namespace {

constexpr std::size_t pod_workers = 10;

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
  // The name may be another pod's by the time that a request arrives.
  const Preconditions this_pod = Preconditions::same_object(*pod);
  if (pod->deleted) {
    if (!pod->in_grace_period) co_return Done{};
    DeleteObject final_delete{.key = key, .preconditions = this_pod, .skip_grace_period = true};
    co_return status_of(co_await api_.call(std::move(final_delete)), Code::not_found);
  }
  if (pod->status.as<PodStatus>().ready || !runs_(pod->spec.as<PodSpec>().pod_template)) {
    co_return Done{};
  }
  co_return status_of(co_await api_.call(UpdateStatus{key, this_pod, Payload(PodStatus{true})}),
                      Code::not_found);
}

}  // namespace stalemate::core
