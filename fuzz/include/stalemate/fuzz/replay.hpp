#pragma once

#include <optional>
#include <set>

#include "stalemate/fuzz/symptom.hpp"
#include "stalemate/sim/runner/runner.hpp"

namespace stalemate::fuzz {

/// What a story is told from.
struct Replay {
  sim::Plan plan;
  sim::Trace trace;
  sim::Violation violation;
  /// Indexes into the plan: the requests and faults that the violation needs.
  std::set<std::size_t> needed_steps;
  /// Of a run with only those.
  std::optional<sim::Trace> reduced_trace;
};

/// Runs the scenario with a trace, and then without each step in turn. A step counts as needed if
/// that would take too long, or crashes or hangs. It takes the violation with this symptom if one
/// is given, else the first. Empty if the traced run has none.
std::optional<Replay> replay_violation(sim::Runner& runner, const sim::Scenario& scenario,
                                       const std::optional<Symptom>& symptom = std::nullopt);

}  // namespace stalemate::fuzz
