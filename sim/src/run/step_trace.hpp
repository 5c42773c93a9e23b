// What a trace keeps of a plan's steps. Each function does nothing unless the run is traced.
#pragma once

#include "stalemate/sim/fault.hpp"
#include "stalemate/sim/plan/plan.hpp"
#include "stalemate/sim/stage.hpp"

namespace stalemate::sim {

struct TracedStep {
  std::size_t index;
  const Verb& verb;
  const Value& args;
  /// Null for a request.
  const Fault* fault;
};

void trace_start(Stage& stage, const TracedStep& step);
void trace_strike(Stage& stage, const TracedStep& step, const Transit& transit);
/// Gives the step what note_host_strike has noted in this event.
void trace_host_strikes(Stage& stage, const TracedStep& step);
void trace_end(Stage& stage, const TracedStep& step, const Status& status);

}  // namespace stalemate::sim
