#pragma once

#include <algorithm>

#include "stalemate/records/workloads.hpp"

// Adding allocations to a job, and taking them away.
namespace stalemate::core {

/// Adds allocations like `model`, each with an ID of its own, on the agents that have the fewest.
void place(Job& job, std::size_t how_many, const Allocation& model,
           const std::vector<std::string>& agents);

/// Stops the oldest allocations that match, up to a number. Returns how many it stopped.
template <class Predicate>
std::size_t stop(Job& job, std::size_t most, Predicate matches) {
  return std::erase_if(job.allocations, [&](const Allocation& allocation) {
    if (most == 0 || !matches(allocation)) return false;
    --most;
    return true;
  });
}

/// Whether the allocation has failed, and is to be replaced after the job's delay.
bool awaits_replacement(const Job& job, const Allocation& allocation);

/// Replaces a failed allocation with one of the same version.
void reschedule(Job& job, const std::string& allocation, const std::vector<std::string>& agents);

/// How often in a row it may be replaced. A check that fails for good would fail each successor
/// too, so an allocation that its checks can restart always has a limit.
int reschedule_limit(const Job& job, const Allocation& allocation);

}  // namespace stalemate::core
