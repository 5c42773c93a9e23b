#pragma once

#include "stalemate/records/workloads.hpp"
#include "stalemate/runtime/process.hpp"

// The scheduler's decisions, apart from its messages and its disk.
namespace stalemate::core {

Status validate(const JobSpec& spec);

/// Starts the next version. Allocations that already run its group join it in place.
void begin_deployment(Job& job, JobSpec spec);

/// Takes a running deployment as far as its verdicts allow.
void advance_deployment(Job& job, const std::vector<std::string>& agents, const Process& process);

}  // namespace stalemate::core
