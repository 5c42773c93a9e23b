#include "jobs/job_checker.hpp"

namespace stalemate::invariants {
namespace {

using core::Object;
using core::ObjectPtr;

/// What a Job's controller does when a time is up, it does then and no sooner.
class JobTimers : public JobChecker {
 public:
  JobTimers(const ledger::Ledger& ledger, sim::Referee& referee) : OwnerChecker(ledger, referee) {
    watch(&JobTimers::on_object);
  }

  void at_rest() override {
    if (is_replaced()) return;
    for_each_owner(
        core::batch_job_kind, core::pod_kind, [&](const Object& job, const auto& /*pods*/) {
          const std::optional<int> lifetime = job_spec(job).seconds_to_live;
          if (!lifetime || !has_finished(job) || !has_plain_rules(job)) return;
          const std::optional<WallTime> finished = job_status(job).conditions.back().changed;
          if (finished && is_overdue(*finished, *lifetime))
            report("a finished Job outlived its time to live", job, "it deleted", job.describe());
        });
  }

 private:
  void on_object(const ObjectChange& change) {
    const Object& job = *change.latest()->object;
    if (job.key.kind != core::batch_job_kind) return;
    const Object* before = change.before != nullptr ? change.before->object.get() : nullptr;
    Instant& since = since_[job.uid];
    if (before == nullptr || (job_says(*before, "Suspended") && !has_finished(*before)))
      since = referee().now();
    if (before == nullptr || change.writer.process != controller() || !has_plain_rules(job)) return;

    const core::Condition* failure =
        core::find_condition(job_status(job).conditions, "FailureTarget");
    if (failure != nullptr && failure->reason == "DeadlineExceeded" &&
        !job_says(*before, "FailureTarget")) {
      check(job, since, "a Job was failed before its deadline", [](const core::BatchJobSpec& spec) {
        return spec.suspend ? std::nullopt : spec.deadline_seconds;
      });
    }
    if (has_finished(job) && !has_finished(*before)) since = referee().now();
    // A program may delete it in the place of the collector or the namespace controller too.
    if (newly_deleted(change) != nullptr && !is_replaced()) {
      check(job, since, "a Job was deleted before its time to live was over",
            [](const core::BatchJobSpec& spec) { return spec.seconds_to_live; });
    }
  }

  /// `limit_in` gives the seconds that a spec allows, if it sets a limit.
  template <class Limit>
  void check(const Object& job, Instant since, std::string what, Limit limit_in) {
    referee().premise_held();
    const Duration passed = referee().now() - since;
    const bool time_is_in_doubt =
        !is_calm_since(since - rounding_slack) || is_disturbed(controller());
    if (std::ranges::any_of(objects().states_of(job.key, job.uid), [&](const ObjectPtr& state) {
          const auto limit = limit_in(job_spec(*state));
          return limit && (time_is_in_doubt || (passed + rounding_slack) / 1s >= *limit);
        }))
      return;
    report(std::move(what), job, job_spec(job).describe(),
           fmt::format("{:.3f}s had passed", to_seconds(passed)));
  }

  /// When each Job was made or last resumed, or else when it finished.
  std::map<core::Uid, Instant> since_;
};

}  // namespace

std::unique_ptr<sim::Checker> review_job_timers(const ledger::Ledger& ledger,
                                                sim::Referee& referee) {
  return make<JobTimers>(ledger, referee);
}

}  // namespace stalemate::invariants
