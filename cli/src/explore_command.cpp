#include <algorithm>

#include <fmt/format.h>

#include "campaign_session.hpp"
#include "commands.hpp"
#include "inputs.hpp"
#include "manifest_flags.hpp"
#include "run_progress.hpp"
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

int explore_samples(const Invocation& invocation, const ExploreFlags& flags) {
  const Manifests manifests = *read_manifests(invocation, flags.manifests);
  const std::uint64_t seed = flags.seed.value_or(sim::Plan().seed);
  const aimed::AimedSearch search = aim_search(invocation, manifests, {seed});
  fuzz::CampaignOptions options = flags.campaign;
  options.skipped_invariants = {std::string(sim::built_in_invariants)};
  const std::vector<sim::Plan> plans = search.single_faults(
      RunProgress(invocation, "finding the points to put faults at").runner(),
      {.defects = options.defects, .skipped_invariants = options.skipped_invariants});
  options.runs = plans.size();
  const fuzz::CampaignSummary wanted{
      .engine = "explore", .seed = seed, .settings = manifests.settings(), .gaps = search.gaps()};
  return CampaignSession(invocation, flags.out, options, wanted, true)
      .run(fuzz::numbered_plans([&](std::uint64_t run) { return plans[run]; }));
}

sim::Scenario scenario_to_explore(const Invocation& invocation, const ExploreFlags& flags) {
  sim::Scenario scenario = read_one_scenario(flags.file, invocation);
  if (flags.manifests.install.empty()) return scenario;
  scenario.plan = aimed::with_installed(
      scenario.plan, read_manifests(invocation, flags.manifests)->target.install, invocation.world);
  return scenario;
}

}  // namespace

int explore_command(const Invocation& invocation, const ExploreFlags& flags) {
  fuzz::CampaignOptions options = flags.campaign;
  check_defects(invocation.world, options.defects);
  if (flags.file.empty() == flags.manifests.samples.empty())
    throw sim::InputError("explore takes either a scenario's FILE or --samples; see --help");
  if (flags.file.empty()) return explore_samples(invocation, flags);
  sim::Scenario scenario = scenario_to_explore(invocation, flags);
  if (flags.seed) scenario.plan.seed = *flags.seed;
  if (options.defects.empty()) options.defects = scenario.defects;
  options.skipped_invariants = scenario.skip;
  options.twin = options.twin || scenario.checks.twin;

  options.needs_requests = std::ranges::any_of(scenario.plan.steps, [](const sim::Step& step) {
    return step.verb->kind == sim::Verb::Kind::request;
  });

  const fuzz::Exploration exploration(
      RunProgress(invocation, "finding the points to put faults at").runner(), scenario.plan,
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
  wanted.gaps = untested_steps(RunProgress(invocation, "running " + flags.file).runner(), scenario,
                               flags.campaign.defects);
  if (exploration.points() == 0) {
    wanted.gaps.emplace_back(baseline.outcome() == sim::Outcome::pass
                                 ? "the scenario makes no call that a fault could meet"
                                 : "no fault was tried, since the scenario does not pass as it is");
  }
  return CampaignSession(invocation, flags.out, options, wanted, true)
      .run(fuzz::numbered_plans([&](std::uint64_t run) { return exploration.plan(run); }));
}

}  // namespace stalemate::cli
