#include "verdicts_justified/stretches.hpp"

namespace stalemate::invariants {
namespace {

using core::DeploymentStatus;
using core::Health;

/// Checks are polled twice a second, and one poll may be slow. A flap shorter than this can hide.
constexpr Duration check_lag = 1100ms;
/// How long the news of a task's exit may take.
constexpr Duration task_lag = 50ms;
/// From the moment that all is well to the poll that sees it, with room to spare.
constexpr Duration noticing = 1500ms;

std::string time_text(Instant time) {
  return fmt::format("{:.2f}s", to_seconds(time.time_since_epoch()));
}

class VerdictsJustified : public ClusterOracle {
 public:
  VerdictsJustified(const ledger::Ledger& ledger, sim::Referee& referee)
      : ClusterOracle(ledger, referee) {
    watch(&VerdictsJustified::on_verdict);
    watch(&VerdictsJustified::on_job);
  }

 private:
  void report(std::string what, const AllocationLedger& allocation, std::string expected,
              std::string actual) {
    referee().report({std::move(what),
                      {allocation_key(allocation.stored.id)},
                      std::move(expected),
                      std::move(actual)});
  }

  void on_verdict(const ChangeOf<core::Verdict>& change) {
    referee().premise_held();
    const ClusterLedger& cluster = cluster_of(change);
    const AllocationLedger& allocation = cluster.workloads.allocations.at(change.after->allocation);
    if (allocation.stored.health != Health::unset) {
      report("an allocation was judged a second time", allocation,
             fmt::format("it to stay {}", to_text(allocation.stored.health)), "a new verdict");
    } else if (change.after->health == Health::healthy) {
      check_healthy(cluster, allocation);
    } else if (!allocation.failed) {
      check_unhealthy(cluster, allocation);
    }
  }

  void check_healthy(const ClusterLedger& cluster, const AllocationLedger& allocation) {
    const Instant now = referee().now();
    const Instant start = now - allocation.group().min_healthy;
    const std::string expected = fmt::format("all well from {} to the verdict", time_text(start));
    for (const auto& [name, task] : allocation.tasks) {
      std::vector<Instant> times{start};
      task.running.add_times_to(times);
      for (const Instant time : times) {
        if (time < start || time > now - task_lag || task.running.at(time)) continue;
        report("an allocation was called healthy before its tasks had run long enough", allocation,
               expected, fmt::format("task {} not running at {}", name, time_text(time)));
      }
    }
    for (const Stretch& stretch : stretches_of(cluster, allocation, now)) {
      // One that began at the placement was never preceded by a good poll, however short it is.
      const bool could_hide = stretch.length() <= check_lag && stretch.start > allocation.placed;
      if (stretch.flaw == Flaw::none || stretch.end <= start || could_hide) continue;
      const bool missing = stretch.flaw != Flaw::check_failing;
      report(missing ? "an allocation was called healthy with a check missing"
                     : "an allocation was called healthy with a check failing",
             allocation, expected,
             fmt::format("{} {} from {} to {}", stretch.culprit, missing ? "missing" : "failing",
                         time_text(stretch.start), time_text(stretch.end)));
    }
  }

  void check_unhealthy(const ClusterLedger& cluster, const AllocationLedger& allocation) {
    const Instant deadline = allocation.placed + allocation.group().deadline;
    if (referee().now() < deadline) {
      report("an allocation was called unhealthy before its deadline", allocation,
             "no verdict until " + time_text(deadline), "one with no failed task");
      return;
    }
    // Any fault may have kept the client from seeing what there was to see.
    if (conditions().disturbed) return;
    // After a restart, the checks' window may have to run a second time to cover the tasks'.
    const bool restarted = std::ranges::any_of(
        allocation.tasks, [](const auto& task) { return task.second.ever_exited; });
    const Duration enough = allocation.group().min_healthy * (restarted ? 2 : 1) + noticing;
    for (const Stretch& stretch : stretches_of(cluster, allocation, referee().now())) {
      if (stretch.flaw != Flaw::none || stretch.length() < enough) continue;
      report("an allocation was called unhealthy after it had earned health", allocation, "healthy",
             fmt::format("unhealthy, though all was well from {} to {}", time_text(stretch.start),
                         time_text(stretch.end)));
    }
  }

  void on_job(const ChangeOf<core::Job>& change) {
    const core::Job& job = *change.after;
    const ledger::WorkloadLedger& workloads = cluster_of(change).workloads;
    int healthy = 0;
    for (const core::Allocation& stored : job.allocations) {
      const AllocationLedger& allocation = workloads.allocations.at(stored.id);
      if (stored.health != Health::unset && !allocation.verdicts.contains(stored.health)) {
        report("the scheduler holds a verdict that no client gave", allocation,
               "the client's verdict", std::string(to_text(stored.health)));
      }
      if (stored.health == Health::healthy && *stored.group == job.spec.group) ++healthy;
    }
    if (change.before != nullptr && change.before->version == job.version &&
        change.before->deployment == job.deployment) {
      return;
    }
    const Instant due = workloads.jobs.at(job.spec.name).progressed + job.spec.progress_deadline;
    if (job.deployment == DeploymentStatus::successful && healthy < job.spec.count) {
      referee().report({"a deployment was called successful too early",
                        {key_of(job)},
                        fmt::format("{} healthy allocations", job.spec.count),
                        job.describe()});
    } else if (job.deployment == DeploymentStatus::failed && referee().now() < due) {
      referee().report({"a deployment was failed before its progress deadline",
                        {key_of(job)},
                        "it to run until " + time_text(due),
                        job.describe()});
    }
  }
};

}  // namespace

const Declaration verdicts_justified{"verdicts-justified",
                                     "Healthy means that tasks ran and checks were listed and good "
                                     "throughout; the other verdicts have a real cause.",
                                     make<VerdictsJustified>};

}  // namespace stalemate::invariants
