#include "stalemate/program/live_run.hpp"

#include <algorithm>

#include "external_program.hpp"
#include "replaced_process.hpp"
#include "stalemate/sim/world_type.hpp"
#include "wall_pacer.hpp"

namespace stalemate::program {

void check_replaceable(const sim::WorldType& world, const sim::Plan& plan,
                       const std::string& process) {
  find_replaced_process(world.layout_of(plan.world), process);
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

  ExternalProgram program(
      find_replaced_process(world.layout_of(scenario.plan.world), options.replace), options.command,
      options.timeouts);
  WallPacer pacer(program, options.timeouts);
  live.result = sim::run_regression(world, scenario, scenario.plan.seed,
                                    {.defects = std::vector<std::string>(),
                                     .strict = options.strict,
                                     .trace = &live.trace,
                                     .on_built = [&](sim::Stage& stage) { program.join(stage); },
                                     .pacer = &pacer});

  if (program.has_left()) live.notes.emplace_back("the command ended by itself, with status 0");
  if (pacer.settle_timed_out()) {
    live.notes.push_back("settle waited its " + stalemate::to_text(options.timeouts.settle_within) +
                         " without a lull, and then judged; see --settle-within");
  }
  live.output = program.output().text();
  live.requests = program.requests().text();
  return live;
}

}  // namespace stalemate::program
