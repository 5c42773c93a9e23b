

#include "workloads/workload_checker.hpp"

namespace stalemate::invariants {
namespace {

using core::Allocation;
using core::DeploymentStatus;
using core::Health;
using core::Job;

class DeploymentSteps : public WorkloadChecker {
 public:
  DeploymentSteps(const ledger::Ledger& ledger, sim::Referee& referee)
      : WorkloadChecker(ledger, referee) {
    watch(&DeploymentSteps::on_job);
  }

 private:
  /// One change to a job, sorted out.
  struct Move {
    const Job& before;
    const Job& job;
    const ledger::SchedulerLedger& workloads;
    bool by_user;
    std::vector<const Allocation*> stopped;
    std::vector<const Allocation*> placed;

    bool is_new_version() const { return job.version != before.version; }
    bool promotes() const {
      return before.unpromoted && !job.unpromoted && !is_new_version() &&
             job.deployment != DeploymentStatus::failed;
    }
  };

  void on_job(const ChangeOf<Job>& change) {
    const Job& job = *change.after;
    if (job.deployment == DeploymentStatus::cancelled) return;
    ledger::AllocationChanges changes(job_before(change), job);
    const Move move{job_before(change),
                    job,
                    workloads_of(cluster_of(change)),
                    change.writer.process == ledger().user,
                    std::move(changes.stopped),
                    std::move(changes.placed)};
    if (!move.stopped.empty()) referee().premise_held();

    for (const std::string_view what : {against_counts(job), against_canaries(move),
                                        against_rescheduling(move), against_replacing(move)}) {
      if (what.empty()) continue;
      referee().report({std::string(what),
                        {key_of(job)},
                        fmt::format("{} allocations, replaced {} at a time after {} canaries",
                                    job.spec.count, job.spec.max_parallel, job.spec.canaries),
                        job.describe()});
    }
    for (const Allocation& allocation : job.allocations) {
      if (!allocation.failed) continue;
      const Instant due = referee().now() + job.spec.reschedule_delay;
      Instant& earliest = replacements_due_.try_emplace(allocation.id, due).first->second;
      earliest = std::min(earliest, due);
    }
  }

  static std::string_view against_counts(const Job& job) {
    const std::ptrdiff_t canaries = count_canaries(job);
    if (std::ssize(job.allocations) - canaries > job.spec.count)
      return "a job has more allocations than its count";
    const bool at_canaries = job.unpromoted && job.deployment == DeploymentStatus::running;
    return canaries == (at_canaries ? job.spec.canaries : 0)
               ? ""
               : "a job has a wrong number of canaries";
  }

  static std::string_view against_canaries(const Move& move) {
    const Job& job = move.job;
    if (move.promotes()) {
      if (!move.by_user && !job.spec.auto_promote)
        return "canaries were promoted that no user had approved";
      const auto is_unproven = [&](const Allocation& allocation) {
        return allocation.canary &&
               !move.workloads.allocations.at(allocation.id).verdicts.contains(Health::healthy);
      };
      return std::ranges::any_of(move.before.allocations, is_unproven)
                 ? "canaries were promoted before they were healthy"
                 : "";
    }
    // What a new version takes away for its lower count needs no canary to replace it.
    const auto differs = [&](const Allocation& allocation) {
      return !allocation.canary && *allocation.group != job.spec.group;
    };
    const auto others =
        move.is_new_version() ? std::ranges::count_if(move.before.allocations, differs) : 0;
    const auto excess =
        std::ssize(move.before.allocations) - count_canaries(move.before) - job.spec.count;
    const bool needs_canaries =
        job.spec.canaries > 0 && others > std::max<std::ptrdiff_t>(excess, 0);
    if (move.is_new_version() && needs_canaries && !job.unpromoted)
      return "a new version was rolled out without its canaries";
    const auto jumps_ahead = [&](const Allocation* allocation) {
      return !allocation->canary && allocation->reschedules == 0 &&
             allocation->version == job.version;
    };
    return job.unpromoted && std::ranges::any_of(move.placed, jumps_ahead)
               ? "a new version was rolled out before its canaries were promoted"
               : "";
  }

  std::string_view against_rescheduling(const Move& move) const {
    for (const Allocation* successor : move.placed) {
      if (successor->reschedules == 0) continue;
      const auto precedes = [&](const Allocation* old) {
        return old->failed && old->reschedules + 1 == successor->reschedules &&
               old->version == successor->version && *old->group == *successor->group;
      };
      if (std::ranges::none_of(move.stopped, precedes))
        return "an allocation was rescheduled that had not failed";
      if (std::ranges::none_of(move.stopped, [&](const Allocation* old) {
            return precedes(old) && replacements_due_.at(old->id) <= referee().now();
          }))
        return "an allocation was rescheduled before its delay was over";
      if (successor->reschedules > most_reschedules(move.job, *successor))
        return "an allocation was rescheduled more often than it may be";
    }
    return "";
  }

  static std::string_view against_replacing(const Move& move) {
    const Job& job = move.job;
    // Scaling down has no limit, and neither has making way for promoted canaries.
    const auto had =
        std::ssize(move.before.allocations) - (move.promotes() ? 0 : count_canaries(move.before));
    const auto lost = std::ranges::count_if(
        move.stopped, [&](const Allocation* old) { return move.promotes() || !old->canary; });
    const auto rescheduled = std::ranges::count_if(
        move.placed, [](const Allocation* one) { return one->reschedules > 0 && !one->canary; });
    if (had - lost + rescheduled >= std::min<std::ptrdiff_t>(had, job.spec.count)) return "";

    if (job.unpromoted) return "an old allocation was stopped before the canaries were promoted";
    if (job.deployment == DeploymentStatus::failed || count_current(job, Health::unhealthy) > 0)
      return "a deployment went on replacing allocations after a failure";
    return count_current(job, Health::unset) > job.spec.max_parallel
               ? "a deployment replaced more allocations at once than it may"
               : "";
  }

  /// By the ID of a failed allocation. Jobs of two clusters can share one, and the earlier counts.
  std::map<std::string, Instant> replacements_due_;
};

}  // namespace

std::unique_ptr<sim::Checker> watch_deployment_steps(const ledger::Ledger& ledger,
                                                     sim::Referee& referee) {
  return make<DeploymentSteps>(ledger, referee);
}

}  // namespace stalemate::invariants
