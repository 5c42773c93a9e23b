

#include <ranges>

#include "workloads/workload_checker.hpp"

namespace stalemate::invariants {
namespace {

using core::DeploymentStatus;

class Deployments : public WorkloadChecker {
 public:
  using WorkloadChecker::WorkloadChecker;

  void at_rest() override {
    for (const auto& [name, cluster] : catalog().clusters) {
      if (referee().excuses(workloads_of(cluster).scheduler) ||
          any_hindered(std::views::values(workloads_of(cluster).clients)))
        continue;
      for (const auto& [job_name, job] : workloads_of(cluster).jobs) check_job(job);
      for (const auto& [id, allocation] : workloads_of(cluster).allocations) {
        check_allocation(allocation);
        check_restarts(cluster, allocation);
      }
    }
  }

 private:
  /// Whether a failure had a cause is for verdicts-justified to check.
  void check_job(const core::Job& job) {
    referee().premise_held();
    const int wanted = job.deployment == DeploymentStatus::cancelled ? 0 : job.spec.count;
    const bool awaits_user = job.unpromoted && !job.spec.auto_promote && canaries_are_healthy(job);
    const auto is_old = [&](const core::Allocation& allocation) {
      return *allocation.group != job.spec.group;
    };
    const auto is_neglected = [&](const core::Allocation& allocation) {
      const bool given_up =
          job.deployment == DeploymentStatus::failed && allocation.version == job.version;
      return allocation.failed && !given_up &&
             allocation.reschedules < most_reschedules(job, allocation);
    };

    std::string_view what;
    if (job.deployment == DeploymentStatus::running && !awaits_user) {
      what = "a deployment neither succeeded nor failed";
    } else if (std::ssize(job.allocations) - count_canaries(job) != wanted) {
      what = "a job does not have its count of allocations";
    } else if (job.deployment == DeploymentStatus::successful &&
               std::ranges::any_of(job.allocations, is_old)) {
      what = "a successful deployment left an old allocation";
    } else if (std::ranges::any_of(job.allocations, is_neglected)) {
      what = "a failed allocation was never replaced";
    } else {
      return;
    }
    referee().report({.what = std::string(what),
                      .keys = {key_of(job)},
                      .expected = fmt::format("{} allocations of its latest version", wanted),
                      .actual = job.describe()});
  }

  void check_allocation(const AllocationLedger& allocation) {
    const std::string key = allocation_key(allocation.stored.id);
    if (allocation.wanted && allocation.stored.health == core::Health::unset) {
      referee().report(
          {"an allocation never got its verdict", {key}, "healthy or unhealthy", "unset"});
    } else if (allocation.wanted && allocation.failed && !allocation.stored.failed) {
      referee().report({"the scheduler never heard that an allocation had failed",
                        {key},
                        "it failed",
                        "it running"});
    }
    for (const auto& [name, task] : allocation.tasks) {
      const std::string_view what = flaw_of(allocation, task);
      if (what.empty()) continue;
      referee().report({std::string(what),
                        {key_of(core::TaskState{allocation.stored.id, name}), key},
                        allocation.should_run() ? "its allocation up" : "its allocation wound down",
                        task.state ? task.state->describe() : "no such task"});
    }
  }

  void check_restarts(const ClusterLedger& cluster, const AllocationLedger& allocation) {
    if (!allocation.should_run()) return;
    for (const core::CheckSpec& check : allocation.group().checks) {
      if (check.restart_after_failures == 0 ||
          cluster.probe_status(check.target) != core::CheckStatus::critical ||
          any_hindered(processes_beside(cluster, allocation.stored.agent)))
        continue;
      referee().report({"a check kept failing, and its task was not restarted",
                        {allocation_key(allocation.stored.id)},
                        "restarts until the allocation fails",
                        fmt::format("it running with {} critical", check.name)});
    }
  }

  static std::string_view flaw_of(const AllocationLedger& allocation,
                                  const ledger::TaskLedger& task) {
    if (allocation.should_run()) {
      if (task.follows_stop()) return "";
      if (task.keeps_running() ? !task.running() : !task.finished)
        return "a wanted task is not running";
      return task.started_in(allocation.stored.round) ? ""
                                                      : "a restart in place never reached a task";
    }
    if (task.running()) return "a task runs that nothing wants";
    if (task.follows_stop() && allocation.ever_ran && !task.finished && !task.spent)
      return "a poststop task never ran to its end";
    return task.state && !allocation.wanted ? "a machine still keeps a task of a stopped allocation"
                                            : "";
  }
};

}  // namespace

std::unique_ptr<sim::Checker> await_deployments(const ledger::Ledger& ledger,
                                                sim::Referee& referee) {
  return make<Deployments>(ledger, referee);
}

}  // namespace stalemate::invariants
