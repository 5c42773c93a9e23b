// What the checks of objects need to know about sets, revisions and pods.
#include <ranges>

#include "objects/admission_rules.hpp"
#include "stalemate/invariants/statefulsets.hpp"
#include "statefulsets/set_checker.hpp"

namespace stalemate::invariants {
namespace {

using core::Object;
using core::ObjectPtr;

bool is_good_set(const Object& set, const Object* stored) {
  const core::StatefulSetSpec& spec = set_spec(set);
  const auto& labels = spec.pod_template.labels;
  return std::min({spec.replicas, spec.partition, spec.history_limit, spec.min_ready_seconds,
                   spec.first_ordinal}) >= 0 &&
         (is_rolling(spec) || spec.partition == 0) && !spec.selector.empty() && labels &&
         selects(spec.selector, *labels) && has_good_labels(*labels) &&
         (stored == nullptr ||
          (set_spec(*stored).parallel == spec.parallel && set_spec(*stored).claims == spec.claims));
}

bool is_good_revision(const Object& revision, const Object* /*stored*/) {
  return revision_spec(revision).number >= 0;
}

bool has_nothing_to_stop(const Object& pod) {
  const core::PodTemplate& spec = pod.spec.as<core::PodSpec>().pod_template;
  return has_ended(pod) || spec.grace_seconds == 0 ||
         (spec.unschedulable && !spec.bound && pod_status(pod).bound_to.empty());
}

bool may_trim(const ledger::ObjectLedger& objects, const Object& set, const Object& revision) {
  const core::StatefulSetStatus& status = set_status(set);
  if (status.update_revision == revision.name() || status.current_revision == revision.name()) {
    return false;
  }
  const auto uses_it = [&](const ObjectPtr& pod) {
    return lives_under(pod, set.uid) && pod->label(core::revision_label) == revision.name();
  };
  for (const core::ObjectKey& pod : objects.recent_dependents(core::pod_kind, set.ns(), set.uid)) {
    if (std::ranges::all_of(objects.states_of(pod), uses_it)) return false;
  }
  const auto was_owned = [&](const core::ObjectKey& key) {
    return std::ranges::any_of(objects.states_of(key),
                               [&](const ObjectPtr& state) { return lives_under(state, set.uid); });
  };
  // The update revision is never unused, so there is one more than the limit allows beside it.
  return std::ranges::count_if(objects.recent_dependents(core::revision_kind, set.ns(), set.uid),
                               was_owned) >= std::int64_t{set_spec(set).history_limit} + 2;
}

/// Whether some state of its set that the controller could have seen has no use for it.
bool is_surplus(const ledger::ObjectLedger& objects, const Object& object) {
  const auto newest_first = objects.controller_states(object) | std::views::reverse;
  return std::ranges::any_of(newest_first, [&](const ObjectPtr& set) {
    if (set->key.kind != core::stateful_set_kind) return false;
    if (object.key.kind == core::revision_kind) return may_trim(objects, *set, object);
    const core::StatefulSetSpec& spec = set_spec(*set);
    return object.key.kind == core::pod_kind &&
           (!is_replica_of(*set, object) || has_ended(object) ||
            pod_template(object) != spec.pod_template);
  });
}

}  // namespace

void add_statefulset_rules(const ledger::StatefulSetLedger& sets, ledger::ObjectLedger& objects) {
  objects.rules[core::stateful_set_kind] = {.longest_plain_name = 52, .allows = is_good_set};
  objects.rules[core::revision_kind] = {.allows = is_good_revision};
  objects.rules[core::pod_kind] = {.has_nothing_to_stop = has_nothing_to_stop};
  objects.graceful_deleters[core::pod_kind] = sets.kubelet;
  objects.may_delete.emplace(sets.controller, std::bind_front(is_surplus, std::cref(objects)));
}

}  // namespace stalemate::invariants
