#pragma once

#include <optional>

#include "stalemate/sim/checker.hpp"
#include "stalemate/sim/kernel/simulation.hpp"

namespace stalemate::sim {

/// Call it while handling an exception. That is a finding about a process, if one was running and
/// it is no failed assertion. Otherwise it is the harness's own, or a verb's, and this is empty.
std::optional<Violation> blame_for_exception(Simulation& simulation);

}  // namespace stalemate::sim
