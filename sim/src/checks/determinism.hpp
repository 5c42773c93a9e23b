#pragma once

#include <optional>

#include "stalemate/sim/run.hpp"

namespace stalemate::sim {

/// Traces the plan, and then again `options.repeats` times, each on a heap in another order. Names
/// the first event that differs.
std::optional<Violation> find_nondeterminism(const WorldType& world, const Plan& plan,
                                             const RunOptions& options);

}  // namespace stalemate::sim
