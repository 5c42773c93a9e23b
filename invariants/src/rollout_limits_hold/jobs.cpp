#include "rollout_limits_hold/parts.hpp"
#include "support/clusters.hpp"

namespace stalemate::invariants {
namespace {

using core::Health;

class DeploymentSteps : public ClusterOracle {
 public:
  DeploymentSteps(const ledger::Ledger& ledger, sim::Referee& referee)
      : ClusterOracle(ledger, referee) {
    watch(&DeploymentSteps::on_job);
  }

 private:
  void on_job(const ChangeOf<core::Job>& change) {
    const core::Job& job = *change.after;
    const auto report = [&](std::string what) {
      referee().report({std::move(what),
                        {key_of(job)},
                        fmt::format("{} allocations, replaced {} at a time", job.spec.count,
                                    job.spec.max_parallel),
                        job.describe()});
    };
    if (std::ssize(job.allocations) > job.spec.count)
      report("a job has more allocations than its count");
    if (change.before == nullptr || job.deployment == core::DeploymentStatus::cancelled) return;

    const auto& before = change.before->allocations;
    const auto& known = cluster_of(change).workloads.allocations;
    const auto kept = std::ranges::count_if(
        before, [&](const core::Allocation& old) { return known.at(old.id).wanted; });
    // Scaling down has no limit.
    if (kept >= std::min<std::ptrdiff_t>(std::ssize(before), job.spec.count)) return;
    referee().premise_held();
    const auto current_with = [&](Health health) {
      return std::ranges::count_if(job.allocations, [&](const core::Allocation& allocation) {
        return allocation.version == job.version && allocation.health == health;
      });
    };
    if (job.deployment == core::DeploymentStatus::failed || current_with(Health::unhealthy) > 0) {
      report("a deployment went on replacing allocations after a failure");
    } else if (current_with(Health::unset) > job.spec.max_parallel) {
      report("a deployment replaced more allocations at once than it may");
    }
  }
};

}  // namespace

std::unique_ptr<sim::Checker> watch_deployment_steps(const ledger::Ledger& ledger,
                                                     sim::Referee& referee) {
  return make<DeploymentSteps>(ledger, referee);
}

}  // namespace stalemate::invariants
