#include "jobs/job_checker.hpp"

namespace stalemate::invariants {
namespace {

using core::Object;
using core::ObjectPtr;

class OutcomesCounted : public JobChecker {
 public:
  OutcomesCounted(const ledger::Ledger& ledger, sim::Referee& referee)
      : OwnerChecker(ledger, referee) {
    watch(&OutcomesCounted::on_object);
  }

  void at_rest() override {
    for_each_owner(
        core::batch_job_kind, core::pod_kind, [&](const Object& job, const auto& /*pods*/) {
          if (!has_plain_rules(job)) return;
          const Outcomes& seen = outcomes_[job.uid];
          for (const int index : seen.released_indexes) {
            if (index >= 0 && index < job_spec(job).completions &&
                !lists_as_completed(job, index)) {
              return report("a Job let go of a pod without counting it", job,
                            fmt::format("the index {} completed", index),
                            job_status(job).describe());
            }
          }
          const std::int64_t successes = job_spec(job).indexed ? 0 : seen.released_successes;
          if (recorded_successes(job) >= successes &&
              recorded_failures(job) >= seen.released_failures)
            return;
          report(
              "a Job let go of a pod without counting it", job,
              fmt::format("at least {} succeeded and {} failed", successes, seen.released_failures),
              job_status(job).describe());
        });
  }

 private:
  struct Outcomes {
    /// The pods that could be counted in each way.
    std::set<core::Uid> succeeded;
    std::set<core::Uid> failed;
    /// How many had ended, and were not being deleted, when the controller took their finalizer
    /// off.
    std::int64_t released_successes = 0;
    std::int64_t released_failures = 0;
    /// The indexes of those successes. A Job that has been resized may rightly have dropped some.
    std::set<int> released_indexes;
    bool was_resized = false;
    /// Those that the controller deleted for want of a use for them, which is no failure of theirs.
    std::set<core::Uid> withdrawn;
  };

  void on_object(const ObjectChange& change) {
    const Object& object = *change.latest()->object;
    if (is_of_job(object)) return on_pod(change);
    if (object.key.kind != core::batch_job_kind || change.before == nullptr) return;
    if (job_spec(object).completions != job_spec(*change.before->object).completions) {
      outcomes_[object.uid].was_resized = true;
      outcomes_[object.uid].released_indexes.clear();
    }
    if (change.writer.process != controller()) return;
    if (job_status(object) == job_status(*change.before->object) || !has_plain_rules(object))
      return;
    referee().premise_held();
    const Outcomes& seen = outcomes_[object.uid];
    if (recorded_successes(object) > std::ssize(seen.succeeded) ||
        recorded_failures(object) > std::ssize(seen.failed)) {
      report("a Job counted more pods than have ended", object,
             fmt::format("at most {} succeeded and {} failed", seen.succeeded.size(),
                         seen.failed.size()),
             job_status(object).describe());
    }
    const auto gains = [&](std::string_view condition) {
      return job_says(object, condition) && !job_says(*change.before->object, condition);
    };
    if (gains("SuccessCriteriaMet") || gains("FailureTarget")) check_verdict(object, seen);
  }

  void on_pod(const ObjectChange& change) {
    const Object& pod = *change.latest()->object;
    Outcomes& seen = outcomes_[pod.controller_uid()];
    if (has_succeeded(pod)) seen.succeeded.insert(pod.uid);
    const auto jobs = objects().controller_states(pod);
    // Kubernetes deletes the pods of a failing Job before it says that the Job is failing.
    if (change.writer.process == controller() && newly_deleted(change) != nullptr &&
        !is_replaced() && !jobs.empty() && !job_says(*jobs.back(), "FailureTarget"))
      seen.withdrawn.insert(pod.uid);
    if (counts_as_failed(pod) && !seen.withdrawn.contains(pod.uid)) seen.failed.insert(pod.uid);
    if (change.before == nullptr || change.writer.process != controller() || pod.deleted ||
        !has_ended(pod))
      return;
    if (pod.has_finalizer(core::job_tracking_finalizer) ||
        !change.before->object->has_finalizer(core::job_tracking_finalizer))
      return;
    if (jobs.empty() || has_finished(*jobs.back())) return;
    ++(has_succeeded(pod) ? seen.released_successes : seen.released_failures);
    if (has_succeeded(pod) && job_spec(*jobs.back()).indexed && !seen.was_resized)
      seen.released_indexes.insert(index_of(pod));
  }

  void check_verdict(const Object& job, const Outcomes& seen) {
    const bool failed = job_says(job, "FailureTarget");
    const bool is_late =
        failed && core::find_condition(job_status(job).conditions, "FailureTarget")->reason ==
                      "DeadlineExceeded";
    const auto justifies = [&](const ObjectPtr& state) {
      const core::BatchJobSpec& spec = job_spec(*state);
      return failed ? std::ssize(seen.failed) > spec.backoff_limit ||
                          (is_late && spec.deadline_seconds)
                    : std::ssize(seen.succeeded) >= spec.completions.value_or(1);
    };
    if (std::ranges::any_of(objects().states_of(job.key, job.uid), justifies)) return;
    report(failed ? "a Job was failed within its limits"
                  : "a Job was completed before enough pods had succeeded",
           job, job_spec(job).describe(), job_status(job).describe());
  }

  std::map<core::Uid, Outcomes> outcomes_;
};

}  // namespace

std::unique_ptr<sim::Checker> check_outcomes_counted(const ledger::Ledger& ledger,
                                                     sim::Referee& referee) {
  return make<OutcomesCounted>(ledger, referee);
}

}  // namespace stalemate::invariants
