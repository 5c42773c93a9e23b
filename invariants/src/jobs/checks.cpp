#include <algorithm>
#include <array>
#include <ranges>

#include "common/shared_invariants.hpp"
#include "jobs/job_checker.hpp"
#include "stalemate/invariants/jobs.hpp"

namespace stalemate::invariants {
namespace {

/// Whether some state of its Job that the controller could have seen has no use for the pod.
bool is_needless_pod(const ledger::ObjectLedger& objects, RecentActivePods& recently_active,
                     const core::Object& pod) {
  const auto states = objects.controller_states(pod);
  if (states.empty()) return false;
  const auto wants_fewer = [&](const core::ObjectPtr& job) {
    const core::BatchJobSpec& spec = job_spec(*job);
    return !has_plain_rules(*job) || has_finished(*job) || job_says(*job, "FailureTarget") ||
           job_says(*job, "SuccessCriteriaMet") || spec.suspend || spec.deadline_seconds ||
           recently_active.exceed(*job, spec.parallelism);
  };
  if (std::ranges::any_of(states | std::views::reverse, wants_fewer)) return true;

  const auto recent = [&](auto test) {
    return count_recent(objects, core::pod_kind, *states.back(), test);
  };
  const std::int64_t active = recent(is_active);
  // A controller may act on a pod's end before the status has recorded it.
  const auto is_new = [&](const core::Object& other) {
    return other.has_finalizer(core::job_tracking_finalizer);
  };
  const std::int64_t successes =
      recorded_successes(*states.front()) +
      recent([&](const core::Object& other) { return is_new(other) && has_succeeded(other); });
  const std::int64_t failures =
      recorded_failures(*states.front()) + recent([&](const core::Object& other) {
        return is_new(other) && other.uid != pod.uid && counts_as_failed(other);
      });
  const auto is_twin = [&](const core::Object& other) {
    return other.uid != pod.uid &&
           other.label(core::completion_index_label) == pod.label(core::completion_index_label);
  };
  return std::ranges::any_of(states, [&](const core::ObjectPtr& job) {
    const core::BatchJobSpec& spec = job_spec(*job);
    const bool resized = spec.completions != job_spec(*states.front()).completions;
    return failures > spec.backoff_limit ||
           (spec.completions && active > *spec.completions - successes) ||
           (spec.indexed && (resized || recent(is_twin) > 0));
  });
}

bool job_controller_may_delete(const ledger::ObjectLedger& objects, RecentActivePods& active,
                               const core::Object& object) {
  if (object.key.kind == core::batch_job_kind)
    return has_finished(object) && job_spec(object).seconds_to_live;
  return is_of_job(object) && is_needless_pod(objects, active, object);
}

}  // namespace

// Each is defined in the file that is named after its invariant.
MakeChecker await_job_cleanup;
MakeChecker await_jobs;
MakeChecker watch_job_pods;
MakeChecker check_outcomes_counted;
MakeChecker recompute_job_counts;
MakeChecker review_job_timers;

std::span<const CheckerType> batch_job_checks() {
  constexpr Declaration outcomes_counted{"outcomes-counted",
                                         "A Job counts each pod that has ended exactly once, and "
                                         "its verdict follows from the counts."};
  static constexpr auto checks = std::to_array<CheckerType>({
      {deletion_completes, await_job_cleanup},
      {rollout_finishes, await_jobs},
      {rollout_limits_hold, watch_job_pods},
      {outcomes_counted, check_outcomes_counted},
      {derived_tables_agree, recompute_job_counts},
      {verdicts_justified, review_job_timers},
  });
  return checks;
}

void add_batch_job_rules(Address controller, ledger::ObjectLedger& objects) {
  objects.may_delete.emplace(
      controller,
      std::bind_front(job_controller_may_delete, std::cref(objects), RecentActivePods(objects)));
  // A Job may wait to see how the pod ends, and another controller's Job may take any time.
  objects.may_hold[core::job_tracking_finalizer] = [&objects](const core::Object& pod) {
    const auto jobs =
        is_of_job(pod) ? objects.controller_states(pod) : ledger::ObjectLedger::States();
    return !has_ended(pod) || (!jobs.empty() && job_spec(*jobs.back()).foreign);
  };
}

}  // namespace stalemate::invariants
