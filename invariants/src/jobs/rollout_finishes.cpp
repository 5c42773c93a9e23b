#include "jobs/job_checker.hpp"

namespace stalemate::invariants {
namespace {

using core::Object;
using core::ObjectPtr;

class JobProgress : public JobChecker {
 public:
  JobProgress(const ledger::Ledger& ledger, sim::Referee& referee) : OwnerChecker(ledger, referee) {
    watch(&JobProgress::on_object);
  }

  void at_rest() override {
    for_each_owner(core::batch_job_kind, core::pod_kind,
                   std::bind_front(&JobProgress::check, this));
  }

 private:
  void on_object(const ObjectChange& change) {
    const Object& pod = *change.latest()->object;
    if (is_of_job(pod) && counts_as_failed(pod))
      last_failure_[pod.controller_uid()] = referee().now();
  }

  /// Kubernetes waits 10 s before it replaces a failed pod, and twice as long after each further
  /// failure, up to ten minutes.
  bool may_back_off(const Object& job) const {
    const Instant* last = core::find_in(last_failure_, job.uid);
    const auto doublings = std::clamp<std::int64_t>(recorded_failures(job) - 1, 0, 6);
    return last != nullptr && referee().now() - *last <
                                  std::min<Duration>(10s * (1U << doublings), 10min) + timer_slack;
  }

  void check(const Object& job, const std::vector<ObjectPtr>& pods) {
    if (has_finished(job) || !has_plain_rules(job)) return;
    const auto stops = [](const ObjectPtr& pod) { return pod->deleted && !has_ended(*pod); };
    if (std::ranges::any_of(pods, stops) && referee().excuses(kubelet())) return;
    const core::BatchJobSpec& spec = job_spec(job);
    const core::BatchJobStatus& status = job_status(job);
    const auto active =
        std::ranges::count_if(pods, [](const ObjectPtr& pod) { return is_active(*pod); });
    const bool done = spec.completions ? status.succeeded >= *spec.completions
                                       : status.succeeded > 0 && active == 0;
    const bool late = !spec.suspend && spec.deadline_seconds && status.started &&
                      is_overdue(*status.started, *spec.deadline_seconds);
    if (done || late || status.failed > spec.backoff_limit || job_says(job, "FailureTarget") ||
        job_says(job, "SuccessCriteriaMet"))
      return report("a Job never got its verdict", job, "it Complete or Failed", status.describe());

    std::int64_t wanted = spec.suspend ? 0 : spec.parallelism;
    if (spec.completions)
      wanted = std::min<std::int64_t>(wanted, *spec.completions - status.succeeded);
    if (!spec.completions && status.succeeded > 0) wanted = std::min(wanted, active);
    const std::string found = fmt::format("{} active pods", active);
    if (active > wanted) {
      report("a Job has too many pods", job, spec.describe(), found);
    } else if (active < wanted && !may_back_off(job)) {
      report("a Job has too few pods", job, spec.describe(), found);
    } else if (status.active != active) {
      report("a Job's status miscounts its active pods", job, found, status.describe());
    } else if (spec.indexed) {
      check_indexes(job, pods);
    }
  }

  void check_indexes(const Object& job, const std::vector<ObjectPtr>& pods) {
    std::set<int> taken;
    for (const ObjectPtr& pod : pods) {
      const int index = index_of(*pod);
      if (!is_active(*pod) || (index >= 0 && index < job_spec(job).completions &&
                               !lists_as_completed(job, index) && taken.insert(index).second))
        continue;
      report("a Job kept a pod whose index needs none", job, "one pod for each open index",
             fmt::format("a pod for the index {}", index), pod.get());
    }
  }

  std::map<core::Uid, Instant> last_failure_;
};

}  // namespace

std::unique_ptr<sim::Checker> await_jobs(const ledger::Ledger& ledger, sim::Referee& referee) {
  return make<JobProgress>(ledger, referee);
}

}  // namespace stalemate::invariants
