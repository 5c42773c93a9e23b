#include "stalemate/fuzz/nights/promote.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "nights/recheck.hpp"
#include "stalemate/sim/world_type.hpp"

namespace stalemate::fuzz {
namespace {

std::optional<std::uint64_t> first_failing_seed(sim::Runner& runner,
                                                const sim::Scenario& scenario) {
  std::optional<std::uint64_t> failing;
  runner.run_seeds(scenario.plan, sim::options_of(scenario), recheck_seeds,
                   [&](std::uint64_t seed, const sim::RunResult& result) {
                     if (!failures_of(result).empty()) failing = seed;
                     return !failing;
                   });
  return failing;
}

std::uint64_t seeds_that_catch(sim::Runner& runner, const sim::Scenario& scenario,
                               const std::string& defect) {
  sim::RunOptions options = sim::options_of(scenario);
  options.defects = {defect};
  std::uint64_t caught = 0;
  runner.run_seeds(scenario.plan, options, recheck_seeds,
                   [&](std::uint64_t /*seed*/, const sim::RunResult& result) {
                     if (!result.violations.empty()) ++caught;
                     // It must catch it under its own seed, which is the one that `run` takes.
                     return caught > 0 && !result.aborted;
                   });
  return caught;
}

void turn_defects_into_catches(sim::Runner& runner, sim::Scenario& scenario, const Warn& warn) {
  const std::vector<std::string> defects = std::exchange(scenario.defects, {});
  if (defects.empty() && scenario.catches.empty()) return;
  if (const auto seed = first_failing_seed(runner, scenario)) {
    warn(fmt::format("it fails with no defect on too, under the seed {}, so it catches none",
                     *seed));
    scenario.plan.seed = *seed;
    scenario.catches.clear();
    return;
  }
  for (const std::string& defect : defects) {
    const std::uint64_t caught = seeds_that_catch(runner, scenario, defect);
    if (caught == 0 || std::ranges::count(scenario.catches, defect) > 0) continue;
    scenario.catches.push_back(defect);
    if (caught == recheck_seeds) continue;
    warn(fmt::format("it catches {} under its own seed, but under only {} of {} seeds", defect,
                     caught, recheck_seeds));
  }
  if (scenario.catches.empty()) {
    throw sim::InputError(
        "no one of its defects breaks an invariant, so it would guard against nothing");
  }
}

/// A scenario whose requests are all rightly refused passes only if it says that it expects so.
void expect_refusals(sim::Plan& plan, const sim::RunResult& result) {
  if (result.served) return;
  for (const sim::StepNote& warning : result.warnings) {
    sim::Step& step = plan.steps[warning.step];
    if (warning.text.starts_with(step.verb->name + " was refused"))
      step.args.set("answer", "refused");
  }
}

}  // namespace

Promotion promote(sim::Runner& runner, sim::Scenario finding, const Warn& warn) {
  const auto run = [&] {
    return sim::run_regression(runner, finding, finding.plan.seed, 1).front();
  };
  turn_defects_into_catches(runner, finding, warn);
  if (const sim::RegressionResult first = run(); first.outcome == sim::Outcome::inconclusive) {
    expect_refusals(finding.plan, first.run);
    finding.plan = conform(finding.plan, runner.world());
  }
  return {finding, run()};
}

}  // namespace stalemate::fuzz
