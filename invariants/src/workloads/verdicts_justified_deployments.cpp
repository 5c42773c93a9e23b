
#include "workloads/workload_checker.hpp"

namespace stalemate::invariants {
namespace {

using core::Allocation;
using core::DeploymentStatus;
using core::Health;
using core::Job;

class DeploymentVerdicts : public WorkloadChecker {
 public:
  DeploymentVerdicts(const ledger::Ledger& ledger, sim::Referee& referee)
      : WorkloadChecker(ledger, referee) {
    watch(&DeploymentVerdicts::on_job);
  }

 private:
  struct Course {
    /// When the deployment began, was promoted, or last gained a healthy allocation.
    Instant progressed;
    std::optional<core::JobSpec> last_successful;
  };

  void report(std::string what, const Job& job, std::string expected) {
    referee().report({std::move(what), {key_of(job)}, std::move(expected), job.describe()});
  }

  void on_job(const ChangeOf<Job>& change) {
    const Job& job = *change.after;
    const Job& before = job_before(change);
    const ledger::SchedulerLedger& workloads = workloads_of(cluster_of(change));
    Course& course = courses_[{change.holder, job.spec.name}];
    for (const AllocationLedger* real : workloads.last_written) check_report(real->stored, *real);

    // Only a user makes a version, unless the one before has failed.
    const bool is_new = job.version != before.version;
    const bool reverted = is_new && change.writer.process != ledger().user;
    const bool failed =
        job.deployment == DeploymentStatus::failed && before.deployment != job.deployment;
    if (reverted || failed) {
      check_failure(is_new && !reverted ? job : before, workloads, course);
      check_revert(before, job, reverted, course);
    }
    if (is_new || (before.unpromoted && !job.unpromoted) || gained_health(before, job))
      course.progressed = referee().now();

    if (job.deployment == DeploymentStatus::running && is_hopeless(job, workloads, true)) {
      report("a deployment went on after an unhealthy allocation that nothing could replace", job,
             "it failed");
    }
    if (job.deployment == DeploymentStatus::successful &&
        (is_new || before.deployment != job.deployment)) {
      check_success(job);
      course.last_successful = job.spec;
    }
  }

  void check_report(const Allocation& stored, const AllocationLedger& real) {
    if (stored.health != Health::unset && !real.verdicts.contains(stored.health)) {
      referee().report({"the scheduler holds a verdict that no client gave",
                        {allocation_key(stored.id)},
                        "the client's verdict",
                        std::string(to_text(stored.health))});
    } else if (stored.failed && !real.failed) {
      referee().report({"an allocation was called failed although no task had run out of restarts",
                        {allocation_key(stored.id)},
                        "it kept running",
                        "it failed"});
    }
  }

  static bool gained_health(const Job& before, const Job& job) {
    const ledger::AllocationChanges changes(before, job);
    const auto counts = [&](const Allocation* allocation) {
      return allocation->version == job.version && allocation->health == Health::healthy;
    };
    return std::ranges::any_of(changes.placed, counts) ||
           std::ranges::any_of(changes.edited, [&](const auto& edit) {
             return counts(edit.second) && edit.first->health != Health::healthy;
           });
  }

  /// The report that fails a deployment may also remove its allocation, and so never show as
  /// stored.
  static bool is_hopeless(const Job& job, const ledger::SchedulerLedger& workloads,
                          bool as_stored) {
    return std::ranges::any_of(job.allocations, [&](const Allocation& allocation) {
      const bool unhealthy =
          as_stored ? allocation.health == Health::unhealthy
                    : workloads.allocations.at(allocation.id).verdicts.contains(Health::unhealthy);
      return allocation.version == job.version && unhealthy &&
             (job.spec.progress_deadline == 0s ||
              allocation.reschedules >= most_reschedules(job, allocation));
    });
  }

  void check_failure(const Job& job, const ledger::SchedulerLedger& workloads,
                     const Course& course) {
    if (job.deployment != DeploymentStatus::running) {
      report("a deployment was failed that was not running", job, "it left as it was");
      return;
    }
    if (is_hopeless(job, workloads, false)) return;
    const Instant due = course.progressed + job.spec.progress_deadline;
    if (job.spec.progress_deadline == 0s || referee().now() < due) {
      report("a deployment was failed before its progress deadline", job,
             "it to run until " + time_text(due));
    } else if (job.unpromoted
                   ? canaries_are_healthy(job)
                   : count_current(job, Health::unset) + count_current(job, Health::unhealthy) ==
                         0) {
      report("a deployment was failed although every new allocation was healthy", job,
             "it to go on");
    }
  }

  void check_revert(const Job& before, const Job& job, bool reverted, const Course& course) {
    const bool may = before.spec.auto_revert && course.last_successful;
    if (reverted && (!may || job.spec != *course.last_successful)) {
      report("a job was given a spec that nobody asked for", job,
             may ? "the last spec that succeeded" : "no revert");
    } else if (!reverted && may && before.spec != *course.last_successful) {
      report("a failed deployment was not reverted", job, "the last spec that succeeded");
    }
  }

  void check_success(const Job& job) {
    const auto healthy = std::ranges::count_if(job.allocations, [&](const Allocation& allocation) {
      return allocation.health == Health::healthy && !allocation.canary &&
             *allocation.group == job.spec.group;
    });
    if (healthy >= job.spec.count) return;
    report("a deployment was called successful too early", job,
           fmt::format("{} healthy allocations", job.spec.count));
  }

  std::map<std::pair<Address, core::FullName>, Course> courses_;
};

}  // namespace

std::unique_ptr<sim::Checker> review_deployment_verdicts(const ledger::Ledger& ledger,
                                                         sim::Referee& referee) {
  return make<DeploymentVerdicts>(ledger, referee);
}

}  // namespace stalemate::invariants
