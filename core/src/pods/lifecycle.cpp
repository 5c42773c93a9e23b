#include "stalemate/core/pods/lifecycle.hpp"

namespace stalemate::core {
namespace {

PodStatus placed_status(const Object& pod, WallTime now) {
  PodStatus status = pod.status.as<PodStatus>();
  status.sent = {};
  if (status.address != 0) return status;
  const std::string& asked = pod.spec.as<PodSpec>().pod_template.node;
  if (node_of(pod).empty()) status.bound_to = asked.empty() ? std::string(default_node) : asked;
  // No two pods have the same version, so within 10.0.0.0/8 none has the same address.
  constexpr std::uint32_t network = 10U << 24U;
  status.address = network + static_cast<std::uint32_t>(pod.version % (1U << 24U));
  status.started = status.changed = now;
  return status;
}

Result<Object> in_state(PodState state, WallTime now, Object pod) {
  const PodStatus& was = pod.status.as<PodStatus>();
  PodStatus status = placed_status(pod, now);
  status.ready = state == PodState::ready;
  status.phase = PodPhase::running;
  if (state == PodState::succeeded) status.phase = PodPhase::succeeded;
  if (state == PodState::failed) status.phase = PodPhase::failed;
  if (status.phase == was.phase && status.ready == was.ready) return pod;
  if (was.finished())
    return Error{Code::conflict, pod.key.text() + " has already " + was.describe()};
  status.changed = now;
  pod.status = Payload(std::move(status));
  return pod;
}

Result<Object> started(bool runs, WallTime now, Object pod) {
  if (pod.status.as<PodStatus>().phase != PodPhase::pending) return pod;
  if (runs) return in_state(PodState::ready, now, std::move(pod));
  pod.status = Payload(placed_status(pod, now));
  return pod;
}

}  // namespace

RewriteObject start_pod(const Object& pod, bool runs, WallTime now) {
  return {.key = pod.key,
          .preconditions = Preconditions::same_object(pod),
          .rewrite = std::bind_front(started, runs, now),
          .of_status = true};
}

RewriteObject set_pod_state(const Object& pod, PodState state, WallTime now) {
  return {.key = pod.key,
          .preconditions = Preconditions::same_object(pod),
          .rewrite = std::bind_front(in_state, state, now),
          .of_status = true};
}

}  // namespace stalemate::core
