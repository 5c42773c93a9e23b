#pragma once

#include "general_checks/general_checks.hpp"

namespace stalemate::program {

/// Makes the general checks of a run. An alarm counts only if it lasts when the run is repeated and
/// given time to heal.
Judgement judge(const sim::WorldType& world, const sim::Plan& plan, const Observation& run,
                const Observe& observe, const JudgeOptions& options);

}  // namespace stalemate::program
