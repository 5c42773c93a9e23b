#pragma once

#include "support/clusters.hpp"

// Plain readings of a job as its scheduler stored it.
namespace stalemate::invariants {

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

inline bool canaries_are_healthy(const core::Job& job) {
  return job.spec.canaries <=
         std::ranges::count_if(job.allocations, [](const core::Allocation& allocation) {
           return allocation.canary && allocation.health == core::Health::healthy;
         });
}

}  // namespace stalemate::invariants
