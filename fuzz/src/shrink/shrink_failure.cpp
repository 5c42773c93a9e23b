#include "stalemate/fuzz/shrink.hpp"

namespace stalemate::fuzz {
namespace {

// A mistake can make a run write without end, and such a run costs as much as thousands of others.
// So a trial may be little longer than the best run so far, and all together have a limit too.
constexpr EventNumber spare_events = 10'000;
constexpr EventNumber events_for_a_trial = 500;
constexpr EventNumber events_for_a_hang = 100 * events_for_a_trial;

Shrunk shrink_with(const sim::Runner& runner, FailingPlan failing, EventNumber events,
                   const ShrinkOptions& options) {
  sim::Runner trials = runner.for_trials();
  Shrunk shrunk{.best = std::move(failing)};
  const Symptom symptom = shrunk.best.failure.symptom;
  EventNumber spent = 0;
  bool is_enough = false;
  const auto holds = [&](const sim::Plan& candidate) {
    sim::RunOptions run = options.run;
    if (events > 0) run.event_budget = 2 * events + spare_events;
    const sim::RunResult result = trials.run(candidate, run);
    ++shrunk.runs;
    spent += result.aborted == sim::Abort::hang ? events_for_a_hang : result.events;
    std::optional<Failure> failure = find_failure(result, symptom);
    if (!failure) {
      if (result.aborted == sim::Abort::crash && !shrunk.crash) {
        shrunk.crash = {candidate, failures_of(result).back()};
      }
      return false;
    }
    shrunk.best = {candidate, std::move(*failure)};
    events = result.events;
    is_enough = options.is_enough && options.is_enough(candidate);
    return true;
  };
  const auto is_done = [&] { return is_enough || spent / events_for_a_trial >= options.budget; };
  shrink(runner.world(), shrunk.best.plan, holds, options.budget, is_done);
  return shrunk;
}

}  // namespace

Shrunk shrink_failure(const sim::Runner& runner, FailingPlan failing, EventNumber events,
                      const ShrinkOptions& options) {
  if (!runner.world().run_with_program)
    return shrink_with(runner, std::move(failing), events, options);
  // To bear out an alarm costs many runs, so only the result gets those, as long as it stands.
  ShrinkOptions hasty = options;
  hasty.run.is_hasty = true;
  Shrunk shrunk = shrink_with(runner, failing, events, hasty);
  if (shrunk.best.plan == failing.plan) return shrunk;
  const sim::RunResult result = sim::Runner(runner).run(shrunk.best.plan, options.run);
  std::optional<Failure> failure = find_failure(result, failing.failure.symptom);
  if (!failure) return shrink_with(runner, std::move(failing), events, options);
  shrunk.best.failure = std::move(*failure);
  return shrunk;
}

}  // namespace stalemate::fuzz
