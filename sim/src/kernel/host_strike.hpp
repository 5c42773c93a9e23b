#pragma once

#include <string>
#include <utility>

#include "stalemate/sim/kernel/simulation.hpp"

namespace stalemate::sim {

/// Only while tracing, and before Fault::strike, which then adds the step to the note. `what` names
/// the thing of the victim's that was hit, such as "its sync of 'log', which fails".
inline void note_host_strike(Simulation& simulation, Address victim, std::string what) {
  simulation.note({.kind = TraceNote::Kind::strike, .text = std::move(what), .writer = {victim}});
}

}  // namespace stalemate::sim
