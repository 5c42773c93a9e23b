#include "stalemate/fuzz/shrink.hpp"

namespace stalemate::fuzz {
namespace {

// A mistake can make a run write without end, and such a run costs as much as thousands of others.
// So a trial may be little longer than the best run so far, and all together have a limit too.
constexpr EventNumber spare_events = 10'000;
constexpr EventNumber events_for_a_trial = 500;
constexpr EventNumber events_for_a_hang = 100 * events_for_a_trial;

class FailureShrinker {
 public:
  FailureShrinker(const sim::Runner& runner, FailingPlan failing, EventNumber events,
                  const ShrinkOptions& options)
      : trials_(runner.for_trials()),
        options_(options),
        symptom_(failing.failure.symptom),
        shrunk_{.best = std::move(failing), .defects = options.run.defects},
        events_(events) {}

  Shrunk run() && {
    // First, or an edit could lead away from this plan's bug to another with the same symptom.
    drop_defects();
    const auto holds = [this](const sim::Plan& candidate) {
      if (!fails(candidate, shrunk_.defects)) return false;
      is_enough_ = options_.is_enough && options_.is_enough(candidate);
      return true;
    };
    shrink(trials_.world(), shrunk_.best.plan, holds, options_.budget,
           [this] { return is_done(); });
    if (shrunk_.defects.size() > 1) drop_defects();
    return std::move(shrunk_);
  }

 private:
  bool is_done() const {
    return is_enough_ || shrunk_.runs >= options_.budget ||
           spent_ / events_for_a_trial >= options_.budget;
  }

  void drop_defects() {
    for (std::size_t index = shrunk_.defects.size(); index-- > 0 && !is_done();) {
      std::vector<std::string> fewer = shrunk_.defects;
      fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(index));
      if (fails(shrunk_.best.plan, fewer)) shrunk_.defects = std::move(fewer);
    }
  }

  /// If it does, it is the best so far.
  bool fails(const sim::Plan& candidate, const std::vector<std::string>& defects) {
    sim::RunOptions run = options_.run;
    run.defects = defects;
    if (events_ > 0) run.event_budget = 2 * events_ + spare_events;
    const sim::RunResult result = trials_.run(candidate, run);
    ++shrunk_.runs;
    spent_ += result.aborted == sim::Abort::hang ? events_for_a_hang : result.events;
    std::optional<Failure> failure = find_failure(result, symptom_);
    if (!failure) {
      if (result.aborted == sim::Abort::crash && !shrunk_.crash) {
        shrunk_.crash = {candidate, failures_of(result).back()};
        shrunk_.defects_of_crash = defects;
      }
      return false;
    }
    shrunk_.best = {candidate, std::move(*failure)};
    events_ = result.events;
    return true;
  }

  sim::Runner trials_;
  const ShrinkOptions& options_;
  Symptom symptom_;
  Shrunk shrunk_;
  EventNumber events_;
  EventNumber spent_ = 0;
  bool is_enough_ = false;
};

}  // namespace

Shrunk shrink_failure(const sim::Runner& runner, FailingPlan failing, EventNumber events,
                      const ShrinkOptions& options) {
  if (!runner.world().run_with_program)
    return FailureShrinker(runner, std::move(failing), events, options).run();
  // To bear out an alarm costs many runs, so only the result gets those, as long as it stands.
  ShrinkOptions hasty = options;
  hasty.run.is_hasty = true;
  Shrunk shrunk = FailureShrinker(runner, failing, events, hasty).run();
  if (shrunk.best.plan == failing.plan && shrunk.defects == options.run.defects) return shrunk;
  sim::RunOptions thorough = options.run;
  thorough.defects = shrunk.defects;
  const sim::RunResult result = sim::Runner(runner).run(shrunk.best.plan, thorough);
  std::optional<Failure> failure = find_failure(result, failing.failure.symptom);
  if (!failure) return FailureShrinker(runner, std::move(failing), events, options).run();
  shrunk.best.failure = std::move(*failure);
  return shrunk;
}

}  // namespace stalemate::fuzz
