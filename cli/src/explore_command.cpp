#include <algorithm>

#include <fmt/core.h>

#include "campaign_session.hpp"
#include "commands.hpp"
#include "inputs.hpp"
#include "stalemate/fuzz/explore.hpp"
#include "stalemate/sim/regression.hpp"

namespace stalemate::cli {
namespace {

/// What `run` would hold against the scenario's steps, such as a fault that never takes effect.
std::vector<std::string> untested_steps(sim::Runner& runner, sim::Scenario scenario,
                                        const std::vector<std::string>& defects) {
  scenario.checks = {};
  sim::RegressionOptions options;
  if (!defects.empty()) options.defects = defects;
  const auto results = sim::run_regression(runner, scenario, scenario.plan.seed, 1, options);
  std::vector<std::string> reasons;
  for (const sim::Untested& untested : results.front().untested) {
    if (untested.step)
      reasons.push_back(fmt::format("in step {}, {}", *untested.step + 1, untested.text));
  }
  return reasons;
}

}  // namespace

int explore_command(const Invocation& invocation, const ExploreFlags& flags) {
  fuzz::CampaignOptions options = flags.campaign;
  check_defects(invocation.world, options.defects);
  sim::Scenario scenario = read_one_scenario(flags.file, invocation);
  if (flags.seed) scenario.plan.seed = *flags.seed;
  if (options.defects.empty()) options.defects = scenario.defects;
  options.skipped_invariants = scenario.skip;
  options.twin = options.twin || scenario.checks.twin;

  options.needs_requests = std::ranges::any_of(scenario.plan.steps, [](const sim::Step& step) {
    return step.verb->kind == sim::Verb::Kind::request;
  });

  sim::Runner runner = make_runner(invocation);
  const fuzz::Exploration exploration(
      runner, scenario.plan,
      {.defects = options.defects, .skipped_invariants = options.skipped_invariants});
  // A violation with no fault is a finding like any other, that of run 0.
  const sim::RunResult& baseline = exploration.baseline();
  if (baseline.outcome() == sim::Outcome::failed_expectation) {
    const sim::StepNote& miss = baseline.misses.front();
    throw sim::InputError(fmt::format("explore needs a scenario that passes, but in step {}, {}",
                                      miss.step + 1, miss.text))
        .in_file(flags.file);
  }

  options.runs = exploration.points() + 1;
  fuzz::CampaignSummary wanted{.engine = "explore",
                               .seed = scenario.plan.seed,
                               .points_skipped = exploration.skipped(),
                               .settings = {{"scenario", fuzz::digest_of({scenario.plan})}}};
  wanted.gaps = untested_steps(runner, scenario, flags.campaign.defects);
  if (exploration.points() == 0) {
    wanted.gaps.emplace_back(baseline.outcome() == sim::Outcome::pass
                                 ? "the scenario makes no call that a fault could meet"
                                 : "no fault was tried, since the scenario does not pass as it is");
  }
  return CampaignSession(invocation, flags.out, options, wanted, true)
      .run(fuzz::numbered_plans([&](std::uint64_t run) { return exploration.plan(run); }));
}

}  // namespace stalemate::cli
