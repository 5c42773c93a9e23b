// Counting a Job's pods, and its verdict.
#include <algorithm>
#include <set>

#include "jobs/indexes.hpp"
#include "jobs/plan.hpp"
#include "pods/conditions.hpp"
#include "stalemate/core/jobs/probes.hpp"

namespace stalemate::core {
namespace {

/// The cache never goes back, so a pod that it shows without the finalizer is not met again.
void count_released(const PodGroup& pods, std::vector<Uid>& uncounted, int& count) {
  count += static_cast<int>(
      std::erase_if(uncounted, [&](Uid uid) { return !pods.tracked_inactive().contains(uid); }));
}

void count_ended_pods(const BatchJobSpec& spec, const PodGroup& pods, BatchJobStatus& status,
                      std::vector<ObjectPtr>& recorded) {
  count_released(pods, status.uncounted_succeeded, status.succeeded);
  count_released(pods, status.uncounted_failed, status.failed);
  std::set<Uid> listed(status.uncounted_succeeded.begin(), status.uncounted_succeeded.end());
  listed.insert(status.uncounted_failed.begin(), status.uncounted_failed.end());
  CompletedIndexes indexes(status.completed_indexes, spec.completions.value_or(0));
  for (const auto& [uid, pod] : pods.tracked_inactive()) {
    const bool is_listed = listed.contains(uid);
    if (!is_listed && !spec.replace_terminating && is_terminating(*pod)) continue;
    recorded.push_back(pod);
    if (is_listed) continue;
    if (pod->status.as<PodStatus>().phase != PodPhase::succeeded) {
      status.uncounted_failed.push_back(uid);
    } else if (spec.indexed) {
      indexes.add(completion_index_of(*pod), completion_index_of(*pod));
    } else {
      status.uncounted_succeeded.push_back(uid);
    }
  }
  if (!spec.indexed) return;
  status.completed_indexes = indexes.text();
  status.succeeded = indexes.size();
}

void follow_suspension(const BatchJobSpec& spec, WallTime now, BatchJobStatus& status) {
  if (spec.suspend)
    return set_condition(status.conditions, {"Suspended", "True", "JobSuspended", "Job suspended"},
                         now);
  const bool resumes = condition_holds(status.conditions, "Suspended");
  if (resumes)
    set_condition(status.conditions, {"Suspended", "False", "JobResumed", "Job resumed"}, now);
  if (resumes || !status.started) status.started = now;
}

/// Work that was done counts, however late this controller sees it. So success is asked first.
std::optional<Condition> verdict_on(const Object& job, const BatchJobStatus& status,
                                    const Process& process, Alarms& alarms) {
  const auto& spec = job.spec.as<BatchJobSpec>();
  if (spec.completions ? successes_in(status) >= *spec.completions
                       : successes_in(status) > 0 && status.active == 0) {
    process.reach(probe::job_completed);
    return Condition{"SuccessCriteriaMet", "True", "CompletionsReached",
                     "Reached expected number of succeeded pods"};
  }
  if (failures_in(status) > spec.backoff_limit) {
    process.reach(probe::backoff_limit_exceeded);
    return Condition{"FailureTarget", "True", "BackoffLimitExceeded",
                     "Job has reached the specified backoff limit"};
  }
  if (spec.suspend || !spec.deadline_seconds || !status.started ||
      !alarms.has_passed(job.key, *status.started, *spec.deadline_seconds))
    return std::nullopt;
  process.reach(probe::job_deadline_exceeded);
  return Condition{"FailureTarget", "True", "DeadlineExceeded",
                   "Job was active longer than specified deadline"};
}

void finish(WallTime now, BatchJobStatus& status) {
  const bool failed = is_failing(status);
  Condition last =
      *find_condition(status.conditions, failed ? "FailureTarget" : "SuccessCriteriaMet");
  last.type = failed ? "Failed" : "Complete";
  set_condition(status.conditions, std::move(last), now);
  if (!status.started) status.started = now;
  if (!failed) status.completed = std::max(now, *status.started);
}

}  // namespace

BatchJobStatus next_job_status(const Object& job, const PodGroup& pods, const Process& process,
                               Alarms& alarms, std::vector<ObjectPtr>& recorded) {
  const auto& spec = job.spec.as<BatchJobSpec>();
  const WallTime now = std::chrono::floor<std::chrono::seconds>(process.wall_time());
  BatchJobStatus status = job.status.as<BatchJobStatus>();
  count_ended_pods(spec, pods, status, recorded);
  status.active = pods.active_count();
  status.ready = static_cast<int>(pods.ready_times().size());
  status.terminating = pods.terminating();
  if (!is_decided(status)) {
    follow_suspension(spec, now, status);
    if (auto verdict = verdict_on(job, status, process, alarms))
      set_condition(status.conditions, std::move(*verdict), now);
  }
  if (is_decided(status) && status.active == 0 && pods.terminating() == 0 &&
      pods.tracked_inactive().empty())
    finish(now, status);
  return status;
}

}  // namespace stalemate::core
