#include "rollout_finishes/parts.hpp"
#include "support/clusters.hpp"

namespace stalemate::invariants {
namespace {

using core::DeploymentStatus;

class Deployments : public ClusterOracle {
 public:
  using ClusterOracle::ClusterOracle;

  void at_rest() override {
    for (const auto& [name, cluster] : ledger().clusters) {
      const auto hindered = [this](const auto& entry) {
        return entry.second.client != Address::nobody && conditions().hinders(entry.second.client);
      };
      if (conditions().hinders(cluster.workloads.scheduler) ||
          std::ranges::any_of(cluster.agents, hindered))
        continue;
      for (const auto& [job_name, job] : cluster.workloads.jobs) check_job(job.stored);
      for (const auto& [id, allocation] : cluster.workloads.allocations)
        check_allocation(allocation);
    }
  }

 private:
  /// Whether a failure had a cause is for verdicts-justified to check.
  void check_job(const core::Job& job) {
    referee().premise_held();
    const auto up_to_date = std::ranges::count_if(
        job.allocations,
        [&](const core::Allocation& allocation) { return *allocation.group == job.spec.group; });
    const auto healthy =
        std::ranges::count_if(job.allocations, [&](const core::Allocation& allocation) {
          return allocation.version == job.version && allocation.health == core::Health::healthy;
        });
    const int wanted = job.deployment == DeploymentStatus::cancelled ? 0 : job.spec.count;
    std::string_view what;
    if (job.deployment == DeploymentStatus::running) {
      what = "a deployment neither succeeded nor failed";
    } else if (std::ssize(job.allocations) != wanted) {
      what = "a job does not have its count of allocations";
    } else if (job.deployment == DeploymentStatus::successful && up_to_date != wanted) {
      what = "a successful deployment left an old allocation";
    } else if (job.deployment == DeploymentStatus::failed && !conditions().disturbed &&
               healthy ==
                   std::ranges::count(job.allocations, job.version, &core::Allocation::version) &&
               failures_seen_.insert({job.spec.name, job.version}).second) {
      what = "a deployment stalled although every new allocation was healthy";
    } else {
      if (job.deployment == DeploymentStatus::failed)
        failures_seen_.insert({job.spec.name, job.version});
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
    }
    for (const auto& [name, task] : allocation.tasks) {
      if (task.running.latest() == allocation.should_run()) continue;
      const bool running = task.running.latest();
      referee().report({running ? "a task runs that nothing wants" : "a wanted task is not running",
                        {key_of(core::TaskState{allocation.stored.id, name}), key},
                        running ? "it stopped" : "it running",
                        running ? "it running" : "it down"});
    }
  }

  /// A failure is judged at the first rest after it, while it is known whether a fault had a part.
  std::set<std::pair<core::FullName, int>> failures_seen_;
};

}  // namespace

std::unique_ptr<sim::Checker> await_deployments(const ledger::Ledger& ledger,
                                                sim::Referee& referee) {
  return make<Deployments>(ledger, referee);
}

}  // namespace stalemate::invariants
