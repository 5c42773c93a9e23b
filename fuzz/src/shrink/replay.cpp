#include "stalemate/fuzz/replay.hpp"

#include <algorithm>

#include "stalemate/sim/world_type.hpp"

namespace stalemate::fuzz {
namespace {

constexpr EventNumber events_for_all_trials = 300'000;
constexpr EventNumber events_for_a_hung_trial = events_for_all_trials / 4;

void find_needed_steps(sim::Runner trials, sim::RunOptions options, Replay& replay) {
  const sim::Violation& violation = replay.violation;
  options.trace = nullptr;
  options.is_hasty = true;
  options.checks = {.twin = violation.invariant == sim::twin_alarm};
  const auto is_the_same = [&](const sim::Violation& other) {
    const Symptom symptom{violation.invariant, violation.what};
    // Those keys may have generated names in them.
    return symptom == Symptom{other.invariant, other.what} &&
           (other.keys == violation.keys || symptom.compares_states());
  };
  sim::Plan reduced = replay.plan;
  EventNumber spent = 0;
  for (std::size_t index = reduced.steps.size(); index-- > 0;) {
    const sim::Verb::Kind kind = reduced.steps[index].verb->kind;
    if (kind != sim::Verb::Kind::request && kind != sim::Verb::Kind::fault) continue;
    if (spent < events_for_all_trials) {
      sim::Plan shorter = reduced;
      shorter.steps.erase(shorter.steps.begin() + static_cast<std::ptrdiff_t>(index));
      const sim::RunResult result = trials.run(shorter, options);
      spent += result.aborted == sim::Abort::hang ? events_for_a_hung_trial
                                                  : result.events + shorter.steps.size();
      if (std::ranges::any_of(result.violations, is_the_same)) {
        reduced = std::move(shorter);
        continue;
      }
    }
    replay.needed_steps.insert(index);
  }
  options.trace = &replay.reduced_trace.emplace();
  if (trials.run(reduced, options).aborted) replay.reduced_trace.reset();
}

}  // namespace

std::optional<Replay> replay_violation(sim::Runner& runner, const sim::Scenario& scenario,
                                       const std::optional<Symptom>& symptom) {
  Replay replay{.plan = scenario.plan};
  sim::RunOptions options = sim::options_of(scenario);
  options.trace = &replay.trace;
  // A run that does not repeat has no one story.
  options.checks.determinism = false;
  const sim::RunResult result = runner.run(scenario.plan, options);
  const auto violation =
      std::ranges::find_if(result.violations, [&](const sim::Violation& candidate) {
        return !symptom || *symptom == Symptom{candidate.invariant, candidate.what};
      });
  if (violation == result.violations.end()) return std::nullopt;
  replay.violation = *violation;
  find_needed_steps(runner.for_trials(), options, replay);
  return replay;
}

}  // namespace stalemate::fuzz
