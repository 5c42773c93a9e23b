#include "workloads/stretches.hpp"

namespace stalemate::invariants {
namespace {

using core::Health;

/// Checks are polled twice a second, and one poll may be slow. A flap shorter than this can hide.
constexpr Duration check_lag = 1100ms;
/// How long the news of a task's start or exit may take.
constexpr Duration task_lag = 50ms;
/// From the moment that all is well to the poll that sees it, with room to spare.
constexpr Duration noticing = 1500ms;

class AllocationVerdicts : public WorkloadChecker {
 public:
  AllocationVerdicts(const ledger::Ledger& ledger, sim::Referee& referee)
      : WorkloadChecker(ledger, referee) {
    watch(&AllocationVerdicts::on_verdict);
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
    const AllocationLedger& allocation =
        workloads_of(cluster).allocations.at(change.after->allocation);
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
      if (task.follows_stop()) continue;
      std::vector<Instant> times{start};
      task.up.add_times_to(times);
      for (const Instant time : times) {
        if (time < start || time > now - task_lag || task.up.at(time)) continue;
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
    // Each change to a task begins the wait again, and a fault may keep the client from seeing.
    std::set<Instant> fresh_starts;
    for (const auto& [name, task] : allocation.tasks)
      fresh_starts.insert(task.changes.begin(), task.changes.end());
    Instant calm = conditions().spared_since(workloads_of(cluster).scheduler);
    for (const Address process : processes_beside(cluster, allocation.stored.agent))
      calm = std::max(calm, conditions().spared_since(process));
    const bool was_disturbed = calm > allocation.placed - conditions().recovery_time;
    for (const Stretch& stretch : stretches_of(cluster, allocation, referee().now())) {
      if (stretch.flaw != Flaw::none) continue;
      Instant from = std::max(stretch.start, calm);
      for (auto next = fresh_starts.upper_bound(from); from < stretch.end; ++next) {
        const Instant until =
            next != fresh_starts.end() ? std::min(*next, stretch.end) : stretch.end;
        check_not_earned(allocation, from, until,
                         was_disturbed || (!fresh_starts.empty() &&
                                           *fresh_starts.rbegin() > allocation.placed + task_lag));
        from = until;
        if (next == fresh_starts.end()) break;
      }
    }
  }

  /// After a fault or a late change to a task, the checks' window may have to run twice to cover
  /// the tasks'.
  void check_not_earned(const AllocationLedger& allocation, Instant from, Instant until,
                        bool twice) {
    if (until - from < allocation.group().min_healthy * (twice ? 2 : 1) + noticing) return;
    report("an allocation was called unhealthy after it had earned health", allocation, "healthy",
           fmt::format("unhealthy, though all was well from {} to {}", time_text(from),
                       time_text(until)));
  }
};

}  // namespace

std::unique_ptr<sim::Checker> review_allocation_verdicts(const ledger::Ledger& ledger,
                                                         sim::Referee& referee) {
  return make<AllocationVerdicts>(ledger, referee);
}

}  // namespace stalemate::invariants
