#include <algorithm>
#include <set>

#include "stalemate/fuzz/files.hpp"
#include "stalemate/fuzz/nights.hpp"
#include "stalemate/sim/plan/scenario_file.hpp"

namespace stalemate::fuzz {
namespace {

sim::Plan with_seed_number(sim::Plan plan, std::uint64_t number) {
  plan.seed += number;
  return plan;
}

/// A fault that strikes under only some seeds still tests something.
bool every_fault_strikes(const sim::WorldType& world, const sim::Scenario& scenario) {
  std::set<std::size_t> idle;
  for (std::size_t step = 0; step < scenario.plan.steps.size(); ++step) {
    if (scenario.plan.steps[step].verb->kind == sim::Verb::Kind::fault) idle.insert(step);
  }
  for (std::uint64_t number = 0; number < recheck_seeds && !idle.empty(); ++number) {
    const sim::RunResult result =
        sim::run(world, with_seed_number(scenario.plan, number),
                 {.defects = scenario.defects, .skipped_invariants = scenario.skip});
    for (const std::size_t step : result.faults_in_effect) idle.erase(step);
  }
  return idle.empty();
}

}  // namespace

Recheck recheck(const sim::WorldType& world, const std::string& id,
                const std::string& scenario_text, const std::vector<std::string>& defects,
                const std::filesystem::path& folder) {
  sim::Scenario scenario;
  try {
    scenario = sim::parse_scenario(scenario_text, world);
  } catch (const sim::InputError&) {
    return {};
  }
  scenario.defects = defects;

  // In a worker, since the finding may be a crash or a hang. One failure says enough.
  const CampaignOptions options{.folder = folder / ".recheck",
                                .runs = recheck_seeds,
                                .stop_on_finding = true,
                                .defects = defects,
                                .skipped_invariants = scenario.skip,
                                .twin = scenario.checks.twin,
                                .repeat_every = scenario.checks.determinism ? 1U : 0U,
                                .shrink_budget = 0};
  const auto plan_for = [&](std::uint64_t run) { return with_seed_number(scenario.plan, run); };
  CampaignResult result = run_campaign(world, numbered_plans(plan_for), options);
  std::filesystem::remove_all(options.folder);

  const auto same = std::ranges::find(result.findings, id, &Finding::id);
  if (same == result.findings.end()) {
    return {.fixed =
                result.outcome() == sim::Outcome::pass && every_fault_strikes(world, scenario)};
  }
  same->count = 0;
  same->first_run = 0;
  same->file = folder / "findings" / (id + ".yaml");
  write_file(same->file, same->scenario_text);
  return {.still_fails = std::move(*same)};
}

}  // namespace stalemate::fuzz
