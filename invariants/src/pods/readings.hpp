#pragma once

#include <algorithm>

#include "stalemate/records/pods.hpp"

// Plain readings of pods and selectors, apart from the core's own.
namespace stalemate::invariants {

inline const core::PodStatus& pod_status(const core::Object& pod) {
  return pod.status.as<core::PodStatus>();
}
inline bool is_running(const core::Object& pod) {
  return !pod.deleted && pod_status(pod).ready;
}
inline bool has_ended(const core::Object& pod) {
  return pod_status(pod).phase == core::PodPhase::succeeded ||
         pod_status(pod).phase == core::PodPhase::failed;
}
/// It counts as a replica.
inline bool is_active(const core::Object& pod) {
  return !pod.deleted && !has_ended(pod);
}
/// A kubelet has yet to start it, and may.
inline bool awaits_kubelet(const core::Object& pod) {
  return pod_status(pod).phase == core::PodPhase::pending &&
         !pod.spec.as<core::PodSpec>().pod_template.unschedulable;
}

inline bool selects(const core::LabelSelector& selector, const core::Labels& labels) {
  const auto holds = [&](const core::LabelSelector::Expression& expression) {
    const std::string* value = core::find_in(labels, expression.key);
    const bool listed = value != nullptr && std::ranges::count(expression.values, *value) > 0;
    switch (expression.op) {
      case core::SelectorOperator::in:
        return listed;
      case core::SelectorOperator::not_in:
        return !listed;
      case core::SelectorOperator::exists:
        return value != nullptr;
      case core::SelectorOperator::does_not_exist:
        return value == nullptr;
    }
    return false;
  };
  return std::ranges::includes(labels, selector.labels) &&
         std::ranges::all_of(selector.expressions, holds);
}

}  // namespace stalemate::invariants
