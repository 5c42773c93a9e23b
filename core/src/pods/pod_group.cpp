#include "pods/pod_group.hpp"

#include <charconv>

#include "pods/alarms.hpp"
#include "pods/manifests.hpp"
#include "stalemate/records/jobs.hpp"

namespace stalemate::core {
namespace {

bool counts_as_active(const Object& pod) {
  return !pod.deleted && !pod.status.as<PodStatus>().finished();
}

int deletion_cost(const Object& pod) {
  constexpr const char* key = "controller.kubernetes.io/pod-deletion-cost";
  int cost = 0;
  if (pod.remainder.text().find(key) == std::string_view::npos) return cost;
  const std::string text = manifest::annotations_of(pod)[key];
  std::from_chars(text.data(), text.data() + text.size(), cost);
  return cost;
}

PodGroup::Worth worth_of(const Object& pod) {
  const auto& status = pod.status.as<PodStatus>();
  return {pod.has_finalizer(job_tracking_finalizer),
          !node_of(pod).empty(),
          status.phase == PodPhase::running,
          status.ready,
          deletion_cost(pod),
          status.ready ? -status.changed.time_since_epoch() : 0s,
          -pod.created.time_since_epoch(),
          pod.name()};
}

Labels shared_labels(const Object& pod) {
  Labels labels = pod.labels;
  if (const auto index = labels.find(completion_index_label); index != labels.end())
    labels.erase(index);
  return labels;
}

}  // namespace

void PodGroup::add(const ObjectPtr& pod, const Process& process) {
  ++size_;
  if (is_terminating(*pod)) ++terminating_;
  if (!counts_as_active(*pod)) {
    if (pod->has_finalizer(job_tracking_finalizer)) tracked_inactive_.emplace(pod->uid, pod);
    return;
  }
  active_.emplace(worth_of(*pod), pod);
  by_labels_[shared_labels(*pod)].emplace(pod->key.name, pod);
  if (pod->status.as<PodStatus>().ready)
    ready_time_of_[pod->uid] = *ready_times_.insert(ready_since(*pod, process));
}

void PodGroup::remove(const Object& pod) {
  --size_;
  if (is_terminating(pod)) --terminating_;
  tracked_inactive_.erase(pod.uid);
  if (!counts_as_active(pod)) return;
  active_.erase(worth_of(pod));
  const auto alike = by_labels_.find(shared_labels(pod));
  alike->second.erase(pod.key.name);
  if (alike->second.empty()) by_labels_.erase(alike);
  if (const auto time = ready_time_of_.extract(pod.uid))
    ready_times_.erase(ready_times_.find(time.mapped()));
}

}  // namespace stalemate::core
