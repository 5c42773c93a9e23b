#include "stalemate/program/live_run.hpp"

#include <algorithm>

#include "seat.hpp"
#include "stalemate/sim/world_type.hpp"
#include "stand_in.hpp"
#include "wall_pacer.hpp"

namespace stalemate::program {

void check_replaceable(const sim::WorldType& world, const sim::Plan& plan,
                       const std::string& process) {
  find_seat(world.layout_of(plan.world), process);
}

LiveResult run_live(const sim::WorldType& world, sim::Scenario scenario,
                    const LiveOptions& options) {
  LiveResult live;
  for (const sim::Invariant& invariant : world.invariants) {
    if (invariant.reads_memory) live.skipped.push_back(invariant.name);
  }
  if (!scenario.defects.empty()) live.notes.emplace_back("the file's defects were left off");
  if (std::exchange(scenario.checks, {}) != sim::Checks()) {
    live.notes.emplace_back("the file's checks that repeat the run were left out");
  }

  StandIn stand_in(find_seat(world.layout_of(scenario.plan.world), options.replace),
                   options.command, options.patience);
  WallPacer pacer(stand_in, options.patience);
  live.result = sim::run_regression(world, scenario, scenario.plan.seed,
                                    {.defects = std::vector<std::string>(),
                                     .strict = options.strict,
                                     .trace = &live.trace,
                                     .on_built = [&](sim::Stage& stage) { stand_in.join(stage); },
                                     .pacer = &pacer});

  if (stand_in.has_left()) live.notes.emplace_back("the command ended by itself, with status 0");
  if (pacer.ran_out_of_patience()) {
    live.notes.push_back("settle waited its " + stalemate::to_text(options.patience.settle_within) +
                         " without a lull, and then judged; see --settle-within");
  }
  live.output = stand_in.output().text();
  live.requests = stand_in.requests().text();
  return live;
}

}  // namespace stalemate::program
