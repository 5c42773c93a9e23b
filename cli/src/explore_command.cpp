#include <fmt/core.h>

#include "campaign_folder.hpp"
#include "commands.hpp"
#include "inputs.hpp"
#include "stalemate/fuzz/explore.hpp"
#include "supervise.hpp"

namespace stalemate::cli {

int explore_command(const Invocation& invocation, const ExploreFlags& flags) {
  fuzz::CampaignOptions options = flags.campaign;
  check_defects(invocation.world, options.defects);
  sim::Scenario scenario = read_one_scenario(flags.file, invocation.world);
  if (flags.seed) scenario.plan.seed = *flags.seed;
  if (options.defects.empty()) options.defects = scenario.defects;
  options.skipped_invariants = scenario.skip;
  options.twin = options.twin || scenario.checks.twin;

  const fuzz::Exploration exploration(
      invocation.world, scenario.plan,
      {.defects = options.defects, .skipped_invariants = options.skipped_invariants});
  // A violation with no fault is a finding like any other, that of run 0.
  const sim::RunResult& baseline = exploration.baseline();
  if (baseline.outcome() == sim::Outcome::failed_expectation) {
    const sim::StepNote& miss = baseline.misses.front();
    throw sim::InputError(fmt::format("explore needs a scenario that passes, but in step {}, {}",
                                      miss.step + 1, miss.text))
        .in_file(flags.file);
  }
  if (baseline.outcome() == sim::Outcome::pass && exploration.points() == 0) {
    throw sim::InputError("it makes no call that a fault could meet").in_file(flags.file);
  }

  options.runs = exploration.points() + 1;
  const reports::CampaignReport report{.engine = "explore",
                                       .seed = scenario.plan.seed,
                                       .points_skipped = exploration.skipped(),
                                       .settings = {{"scenario", digest_of({scenario.plan})}}};
  return Supervision(invocation, flags.out, options, report, true)
      .run(fuzz::numbered_plans([&](std::uint64_t run) { return exploration.plan(run); }));
}

}  // namespace stalemate::cli
