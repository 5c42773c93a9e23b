#include "runner/result_wire.hpp"

#include <algorithm>

#include "stalemate/sim/runner/wire.hpp"
#include "stalemate/sim/world_type.hpp"

namespace stalemate {

STALEMATE_WIRE(Origin, process, request)

}  // namespace stalemate

namespace stalemate::sim {

STALEMATE_WIRE(Violation, what, keys, expected, actual, invariant, at, event)
STALEMATE_WIRE(StepNote, step, text)
STALEMATE_WIRE(Untested, step, text, column)
STALEMATE_WIRE(RequestEnd, number, error, overlapped, step, began, ended)
STALEMATE_WIRE(RunResult, violations, misses, warnings, untested, excused, remarks, inconclusive,
               harness_failed, aborted, collected, trace_hash, events, simulated, probes,
               premises_held, judged, served, faults_in_effect, requests, twin, repeated, program)

STALEMATE_WIRE(TraceNote, kind, task, table, key, before, text, writer, source_table, location)
STALEMATE_WIRE(TraceEvent, number, time, kind, from, to, cause, cause_task, text, incarnation,
               notes)
STALEMATE_WIRE(TaskId, process, incarnation, number)
STALEMATE_WIRE(TraceCall, caller, relayed, sent, delivered, ended, subject, error, location)
STALEMATE_WIRE(TraceStrike, event, caller, message, location)
STALEMATE_WIRE(TraceStep, index, started, ended, victim, error, strikes)
STALEMATE_WIRE(OutputLine, time, text)
STALEMATE_WIRE(Trace, processes, events, calls, steps, output, requests, program)

std::string encode_result(const RunResult& result, const Trace* trace) {
  const Trace none;
  return to_wire(std::tie(result, trace != nullptr ? *trace : none));
}

RunResult decode_result(std::string_view bytes, const WorldType& world, Trace* trace) {
  auto [result, traced] = from_wire<std::pair<RunResult, Trace>>(bytes);
  if (trace != nullptr) *trace = std::move(traced);
  // A probe that the world does not declare may have been made in the child.
  std::erase_if(result.probes,
                [&](const Probe* probe) { return std::ranges::count(world.probes, probe) == 0; });
  return std::move(result);
}

}  // namespace stalemate::sim
