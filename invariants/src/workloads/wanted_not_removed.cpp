
#include "workloads/workload_checker.hpp"

namespace stalemate::invariants {
namespace {

class WorkloadRemovals : public WorkloadChecker {
 public:
  WorkloadRemovals(const ledger::Ledger& ledger, sim::Referee& referee)
      : WorkloadChecker(ledger, referee) {
    watch(&WorkloadRemovals::on_job);
    watch(&WorkloadRemovals::on_task);
    watch(&WorkloadRemovals::on_service);
  }

 private:
  void on_job(const ChangeOf<core::Job>& change) {
    const core::Job& job = *change.after;
    if (change.before == nullptr || job.deployment == core::DeploymentStatus::cancelled) return;
    const auto& allocations = workloads_of(cluster_of(change)).allocations;
    // A canary belongs to its own deployment, and goes when that fails or is superseded.
    const bool same_deployment =
        job.version == change.before->version && job.deployment != core::DeploymentStatus::failed;
    const auto fits = [&](const core::Allocation& allocation) {
      const AllocationLedger& real = allocations.at(allocation.id);
      const bool sound = !real.failed && !real.verdicts.contains(core::Health::unhealthy);
      return sound && *allocation.group == job.spec.group &&
             (!allocation.canary || same_deployment);
    };
    const auto kept = [&](const core::Allocation& allocation) {
      return allocations.at(allocation.id).wanted;
    };
    // One that turns unhealthy under an earlier version stays behind, so go by the version too.
    const ledger::AllocationChanges changes(*change.before, job);
    const auto fitting = std::ranges::find_if(changes.stopped, [&](const core::Allocation* old) {
      return fits(*old) && (job.version != change.before->version || old->version == job.version);
    });
    if (fitting == changes.stopped.end()) return;
    const core::Allocation* lost = *fitting;
    referee().premise_held();
    const auto stays_in_its_place = [&](const core::Allocation& allocation) {
      return kept(allocation) && *allocation.group == job.spec.group;
    };
    if (std::ranges::count_if(change.before->allocations, stays_in_its_place) >= job.spec.count)
      return;
    referee().report({.what = "the scheduler stopped an allocation that was wanted",
                      .keys = {key_of(job), allocation_key(lost->id)},
                      .expected = lost->id + " kept",
                      .actual = job.describe()});
  }

  void on_task(const ChangeOf<core::TaskState>& change) {
    if (change.after == nullptr) return;
    if (change.after->phase == core::TaskPhase::killed)
      return check_kill(cluster_of(change), *change.after);
    if (change.after->phase != core::TaskPhase::stopped) return;
    referee().premise_held();
    const AllocationLedger& allocation =
        workloads_of(cluster_of(change)).allocations.at(change.after->allocation);
    const bool made_way =
        !allocation.should_run() || change.after->attempt.round < allocation.stored.round;
    if (made_way && !allocation.tasks.at(change.after->task).follows_stop()) return;
    referee().report({.what = "a client stopped a task that was wanted",
                      .keys = {key_of(*change.before)},
                      .expected = "it running",
                      .actual = "it stopped"});
  }

  /// Its check must have failed at so many polls, a second apart, since the task started.
  void check_kill(const ClusterLedger& cluster, const core::TaskState& task) {
    referee().premise_held();
    const AllocationLedger& allocation = workloads_of(cluster).allocations.at(task.allocation);
    const std::vector<Instant>& changes = allocation.tasks.at(task.task).changes;
    const Instant started = changes.at(changes.size() - 2);
    const Instant now = referee().now();
    // An agent that has just started has no word from its probes yet.
    const bool may_be_misled = any_disturbed(processes_beside(cluster, allocation.stored.agent));
    const auto is_the_cause = [&](const core::CheckSpec& check) {
      if (check.restart_after_failures == 0 || (!check.task.empty() && check.task != task.task))
        return false;
      const Duration spell = (check.restart_after_failures - 1) * 1s;
      if (now - started < spell) return false;
      return may_be_misled ||
             has_failed_for(cluster, check.target, std::max(started, now - spell - 1s), now);
    };
    if (std::ranges::any_of(allocation.group().checks, is_the_cause)) return;
    referee().report({.what = "a client killed a task whose checks had not failed for long enough",
                      .keys = {key_of(task), allocation_key(task.allocation)},
                      .expected = "it running",
                      .actual = "it killed"});
  }

  /// Whether the probe was critical at some time in the first second and in the last. A recovery
  /// in between can hide between two polls.
  static bool has_failed_for(const ClusterLedger& cluster, const std::string& target, Instant from,
                             Instant to) {
    const auto* results = core::find_in(cluster.probes, target);
    if (results == nullptr) return true;
    return was_ever(*results, true, from, from + 1s) && was_ever(*results, true, to - 1s, to);
  }

  void on_service(const ChangeOf<core::LocalService>& change) {
    // What the agent removes by a check's deadline is for requests-honoured.
    const Address writer = change.writer.process;
    if (change.after != nullptr || writer == ledger().user || writer == change.holder) return;
    referee().premise_held();
    const core::LocalService& service = *change.before;
    if (!service.allocation.empty()) {
      const auto* allocation =
          core::find_in(workloads_of(cluster_of(change)).allocations, service.allocation);
      if (allocation == nullptr || !allocation->should_run() || allocation->restarted_since_rest)
        return;
      for (const core::CheckSpec& check : allocation->group().checks) {
        if (check.service == service.service && !check.task.empty() &&
            allocation->tasks.at(check.task).exited_since_rest) {
          return;
        }
      }
    }
    referee().report({.what = "a client deregistered a service that was wanted",
                      .keys = {key_of(service)},
                      .expected = "it kept: " + service.describe(),
                      .actual = "it removed by " + ledger().name_of(change.writer.process)});
  }
};

}  // namespace

std::unique_ptr<sim::Checker> watch_workload_removals(const ledger::Ledger& ledger,
                                                      sim::Referee& referee) {
  return make<WorkloadRemovals>(ledger, referee);
}

}  // namespace stalemate::invariants
