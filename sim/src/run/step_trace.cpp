#include "run/step_trace.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "stalemate/sim/world_type.hpp"

namespace stalemate::sim {
namespace {

TraceStep& entry_of(Trace& trace, const TracedStep& step) {
  return *std::ranges::find(trace.steps.rbegin(), trace.steps.rend(), step.index,
                            &TraceStep::index);
}

void note_step(Simulation& simulation, const TracedStep& step, std::string_view what) {
  simulation.note({.text = fmt::format("step {} {}: {}", step.index + 1, what,
                                       to_text(Step{&step.verb, step.args}))});
}

std::string message_text(const Transit& transit) {
  const std::string subject = to_text(transit.request.subject());
  if (transit.leg == Transit::Leg::request) return "the call " + subject;
  if (transit.leg == Transit::Leg::answer) return "the answer to " + subject;
  if (transit.leg == Transit::Leg::opening) return "the opening of " + subject;
  return "a message on " + subject;
}

/// The call that a transit carries or answers. Null on a stream.
const CallLog::Entry* call_of(const CallLog& calls, const Transit& transit) {
  if (transit.on_stream()) return nullptr;
  const auto found = std::find_if(
      calls.entries().rbegin(), calls.entries().rend(),
      [&](const CallLog::Entry& call) { return call.request.get() == &transit.request; });
  return found != calls.entries().rend() ? &*found : nullptr;
}

}  // namespace

void trace_start(Stage& stage, const TracedStep& step) {
  Simulation& simulation = stage.simulation();
  if (!simulation.tracing()) return;
  note_step(simulation, step, "starts");
  TraceStep& entry = simulation.trace()->steps.emplace_back(step.index, simulation.events());
  if (step.fault == nullptr) return;
  const std::vector<Hindrance> hindrances = step.fault->hindrances();
  entry.victim = stage.layout()
                     .find_process(step.args["process"].text(), step.args["cluster"].text())
                     .value_or(hindrances.empty() ? Address::nobody : hindrances.front().process);
}

void trace_strike(Stage& stage, const TracedStep& step, const Transit& transit) {
  Simulation& simulation = stage.simulation();
  if (!simulation.tracing()) return;
  TraceStrike strike{simulation.events(), {transit.caller()}, message_text(transit)};
  if (const CallLog::Entry* call = call_of(simulation.calls(), transit)) {
    strike.caller = {call->from, call->incarnation, call->task};
    strike.location = location_text(call->location);
  }
  simulation.note({.kind = TraceNote::Kind::strike,
                   .text = fmt::format("step {}, {}, hits {}", step.index + 1, step.verb.name,
                                       strike.message)});
  entry_of(*simulation.trace(), step).strikes.push_back(std::move(strike));
}

void trace_host_strikes(Stage& stage, const TracedStep& step) {
  Simulation& simulation = stage.simulation();
  if (!simulation.tracing() || simulation.trace()->events.empty()) return;
  for (TraceNote& note : simulation.trace()->events.back().notes) {
    if (note.kind != TraceNote::Kind::strike || note.writer.process == Address::nobody) continue;
    const Host& victim = simulation.host(std::exchange(note.writer.process, Address::nobody));
    entry_of(*simulation.trace(), step)
        .strikes.push_back({simulation.events(),
                            {victim.address(), victim.incarnation(), note.task},
                            note.text,
                            note.location});
    note.text = fmt::format("step {}, {}, hits {} in {}", step.index + 1, step.verb.name,
                            victim.name(), note.text);
  }
}

void trace_end(Stage& stage, const TracedStep& step, const Status& status) {
  Simulation& simulation = stage.simulation();
  if (!simulation.tracing()) return;
  if (step.fault != nullptr && !step.verb.instant) note_step(simulation, step, "ends");
  TraceStep& entry = entry_of(*simulation.trace(), step);
  entry.ended = simulation.events();
  if (!status) entry.error = describe(status.error());
}

}  // namespace stalemate::sim
