#include "pods/ready_times.hpp"

#include <utility>

namespace stalemate::invariants {

void ReadyTimes::follow(const ObjectChange& change, std::string_view owner_kind, Instant now) {
  if (change.latest()->object->key.kind != core::pod_kind) return;
  const auto owner_in = [&](const core::StoredObject* state) {
    const core::OwnerReference* owner = state != nullptr ? state->object->controller() : nullptr;
    return owner != nullptr && owner->kind == owner_kind ? owner->uid : core::Uid{};
  };
  const core::Uid uid = change.latest()->object->uid;
  const core::Uid before = owner_in(change.before);
  const core::Uid after = owner_in(change.after);
  const bool was_ready = before != core::Uid{} && is_running(*change.before->object);
  const bool is_ready = after != core::Uid{} && is_running(*change.after->object);
  if (was_ready && (!is_ready || after != before)) {
    Pod& pod = owners_[before][uid];
    const Instant since = std::exchange(pod.ready_since, Instant::max());
    pod.was_ready_since =
        pod.was_ready_until < now - lag ? since : std::min(since, pod.was_ready_since);
    pod.was_ready_until = now;
  }
  if (after == core::Uid{}) return;
  Pod& pod = owners_[after][uid];
  if (after != before) pod.seen_since = now;
  if (!is_ready) return;
  // Nothing here knows since when an adopted pod has been ready.
  if (after != before || !pod_status(*change.after->object).sent.text().empty()) {
    pod.ready_since = Instant::min();
  } else if (!was_ready) {
    pod.ready_since = now;
  }
}

}  // namespace stalemate::invariants
