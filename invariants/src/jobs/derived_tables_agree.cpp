#include "jobs/job_checker.hpp"

namespace stalemate::invariants {
namespace {

using core::Object;
using core::ObjectPtr;

class JobCounts : public JobChecker {
 public:
  using OwnerChecker::OwnerChecker;

  void at_rest() override {
    for_each_owner(core::batch_job_kind, core::pod_kind, std::bind_front(&JobCounts::check, this));
  }

 private:
  void check(const Object& job, const std::vector<ObjectPtr>& pods) {
    if (!has_plain_rules(job)) return;
    const core::BatchJobStatus& status = job_status(job);
    const auto wrong = [&](std::string what, std::string expected) {
      report(std::move(what), job, std::move(expected), status.describe());
    };
    if (!status.uncounted_succeeded.empty() || !status.uncounted_failed.empty())
      return wrong("a Job never added a pod that it had noted to its counts", "no uncounted pod");
    if (has_finished(job)) {
      if (status.active > 0 || status.terminating.value_or(0) > 0)
        wrong("a finished Job's status still has pods", "none active or terminating");
      return;
    }
    const auto ready =
        std::ranges::count_if(pods, [](const ObjectPtr& pod) { return is_running(*pod); });
    if (status.ready.value_or(0) != ready)
      return wrong("a Job's status miscounts its ready pods", fmt::format("{} ready", ready));
    const bool is_decided = job_says(job, "FailureTarget") || job_says(job, "SuccessCriteriaMet");
    if (!is_decided && job_says(job, "Suspended") != job_spec(job).suspend)
      wrong("a Job's Suspended condition is wrong", job_spec(job).suspend ? "True" : "False");
  }
};

}  // namespace

std::unique_ptr<sim::Checker> recompute_job_counts(const ledger::Ledger& ledger,
                                                   sim::Referee& referee) {
  return make<JobCounts>(ledger, referee);
}

}  // namespace stalemate::invariants
