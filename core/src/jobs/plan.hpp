#pragma once

#include <vector>

#include "pods/alarms.hpp"
#include "pods/pod_group.hpp"
#include "stalemate/records/jobs.hpp"

namespace stalemate::core {

/// What one sync is to do for a Job that has not finished, in this order.
///
/// A pod that has ended is counted in three steps, each of which can be repeated: its UID goes into
/// the status, it loses its finalizer, and then the UID gives way to a count.
struct JobPlan {
  BatchJobStatus status;
  /// The status has recorded how these ended, so they lose their finalizer.
  std::vector<ObjectPtr> recorded;
  /// These are deleted. They count as failed if the Job has failed, and else not at all.
  std::vector<ObjectPtr> surplus;
  std::vector<Object> new_pods;
};

/// `job` is as the store has it now, and `pods` shows all that has been written for it.
BatchJobStatus next_job_status(const Object& job, const PodGroup& pods, const Process& process,
                               Alarms& alarms, std::vector<ObjectPtr>& recorded);
/// Fills in `surplus` and `new_pods`, given the status.
void plan_pods(const Object& job, const PodGroup& pods, const ObjectsByName& all_pods,
               JobPlan& plan);

inline std::int64_t successes_in(const BatchJobStatus& status) {
  return status.succeeded + std::ssize(status.uncounted_succeeded);
}
inline std::int64_t failures_in(const BatchJobStatus& status) {
  return status.failed + std::ssize(status.uncounted_failed);
}
inline bool is_failing(const BatchJobStatus& status) {
  return condition_holds(status.conditions, "FailureTarget");
}
/// It will finish in this way as soon as its pods have stopped.
inline bool is_decided(const BatchJobStatus& status) {
  return is_failing(status) || condition_holds(status.conditions, "SuccessCriteriaMet");
}

}  // namespace stalemate::core
