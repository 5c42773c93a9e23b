#pragma once

#include <array>

#include "catalog/catalog_checker.hpp"
#include "stalemate/ledger/workloads.hpp"

// Plain readings of a job as its scheduler stored it.
namespace stalemate::invariants {

using ledger::AllocationLedger;

inline std::string allocation_key(const std::string& id) {
  return fmt::format("{} {}", core::Verdict::table, id);
}

inline std::string time_text(Instant time) {
  return fmt::format("{:.2f}s", to_seconds(time.time_since_epoch()));
}

/// A blank one for a new job.
inline const core::Job& job_before(const ChangeOf<core::Job>& change) {
  static const core::Job blank{.deployment = core::DeploymentStatus::cancelled};
  return change.before != nullptr ? *change.before : blank;
}

inline std::ptrdiff_t count_current(const core::Job& job, core::Health health) {
  return std::ranges::count_if(job.allocations, [&](const core::Allocation& allocation) {
    return allocation.version == job.version && allocation.health == health;
  });
}

inline std::ptrdiff_t count_canaries(const core::Job& job) {
  return std::ranges::count(job.allocations, true, &core::Allocation::canary);
}

/// A job with no limit has one of two for an allocation that its checks can restart.
inline int most_reschedules(const core::Job& job, const core::Allocation& allocation) {
  if (job.spec.reschedules != core::JobSpec::unlimited) return job.spec.reschedules;
  for (const core::CheckSpec& check : allocation.group->checks) {
    if (check.restart_after_failures > 0) return 2;
  }
  return core::JobSpec::unlimited;
}

inline bool canaries_are_healthy(const core::Job& job) {
  return job.spec.canaries <=
         std::ranges::count_if(job.allocations, [](const core::Allocation& allocation) {
           return allocation.canary && allocation.health == core::Health::healthy;
         });
}

/// The base of the checkers that look at jobs, allocations and tasks.
class WorkloadChecker : public CatalogChecker {
 public:
  using CatalogChecker::CatalogChecker;

 protected:
  const ledger::SchedulerLedger& workloads_of(const ClusterLedger& cluster) const {
    return workloads_.clusters.at(cluster.name);
  }

  /// The agent of that name, and its client.
  std::array<Address, 2> processes_beside(const ClusterLedger& cluster,
                                          const std::string& agent) const {
    return {cluster.agents.at(agent).process, workloads_of(cluster).clients.at(agent)};
  }

 private:
  const ledger::WorkloadLedger& workloads_ = ledger().get<ledger::WorkloadLedger>();
};

}  // namespace stalemate::invariants
