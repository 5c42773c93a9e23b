#pragma once

#include "stalemate/sim/run.hpp"

namespace stalemate::sim {

/// run(), without the checks that need further runs.
RunResult run_once(const WorldType& world, const Plan& plan, const RunOptions& options);

}  // namespace stalemate::sim
