#include "stalemate/program/live_run.hpp"

#include <algorithm>
#include <utility>

#include "external_program.hpp"
#include "replaced_process.hpp"
#include "stalemate/sim/world_type.hpp"
#include "verdict.hpp"
#include "wall_pacer.hpp"

namespace stalemate::program {
namespace {

/// What the file asks for, and a run with an outside program cannot check.
std::vector<std::string> unchecked_in(const sim::WorldType& world, const sim::Scenario& scenario) {
  std::vector<std::string> reasons;
  if (scenario.checks.twin) {
    reasons.emplace_back("the file asks for the fault-free twin, which needs runs that repeat");
  }
  if (scenario.checks.determinism) {
    reasons.emplace_back("the file asks for the determinism check, which needs runs that repeat");
  }
  const auto is_on = [&](const sim::Invariant& one) {
    return std::ranges::count(scenario.skip, one.name) == 0;
  };
  const auto can_judge = [&](const sim::Invariant& one) { return is_on(one) && !one.reads_memory; };
  const auto expects = [](const sim::Step& step) {
    return step.verb->kind == sim::Verb::Kind::expect || step.args["until"].given();
  };
  if (std::ranges::any_of(world.invariants, is_on) &&
      std::ranges::none_of(world.invariants, can_judge) &&
      std::ranges::none_of(scenario.plan.steps, expects)) {
    reasons.emplace_back("every invariant that the file leaves on needs the program's memory");
  }
  return reasons;
}

std::vector<std::string> notes_on(const sim::Scenario& scenario, const Evidence& evidence,
                                  sim::Outcome outcome) {
  using Need = UnmodelledAnswers::Need;
  std::vector<std::string> notes;
  if (!scenario.defects.empty()) notes.emplace_back("the file's defects were left off");
  if (!scenario.catches.empty()) {
    notes.emplace_back(
        "the file's catches are about the built-in processes, so only run checks them");
  }
  if (outcome == sim::Outcome::inconclusive) return notes;
  if (const std::string named = evidence.answers.describe(Need::none); !named.empty()) {
    notes.push_back("the verdict does not depend on these requests, which were refused: " + named);
  }
  if (!evidence.work.settles_before_last_change) notes.emplace_back("the program changed nothing");
  if (evidence.any_settle_timed_out) {
    notes.push_back("settle waited its " + stalemate::to_text(evidence.settle_within) +
                    " without a lull, and then judged; see --settle-within");
  }
  return notes;
}

}  // namespace

void check_replaceable(const sim::WorldType& world, const sim::Plan& plan,
                       const std::string& process) {
  find_replaced_process(world.layout_of(plan.world), process);
}

LiveResult run_live(const sim::WorldType& world, sim::Scenario scenario,
                    const LiveOptions& options) {
  const sim::Layout layout = world.layout_of(scenario.plan.world);
  const ReplacedProcess replaced = find_replaced_process(layout, options.replace);
  const WorkLog expected_work = simulate_work(world, scenario.plan, replaced.process);
  ExternalProgram program(replaced, options.command, options.timeouts);
  Evidence evidence{.process = options.replace,
                    .work = program.work(),
                    .expected_work = expected_work,
                    .answers = program.answers(),
                    .unchecked = unchecked_in(world, scenario),
                    .settle_within = options.timeouts.settle_within};
  for (const Address server : expected_work.servers) {
    if (!replaced.reaches(server)) evidence.out_of_reach.push_back(layout.short_name(server));
  }

  LiveResult live;
  WallPacer pacer(program, options.timeouts);
  scenario.checks = {};
  live.result = sim::run_regression(world, scenario, scenario.plan.seed,
                                    {.defects = std::vector<std::string>(),
                                     .strict = options.strict,
                                     .trace = &live.trace,
                                     .on_built = [&](sim::Stage& stage) { program.join(stage); },
                                     .pacer = &pacer});
  evidence.any_settle_timed_out = pacer.any_settle_timed_out();
  evidence.was_judged_while_busy = live.result.run.violations.empty()
                                       ? pacer.earlier_settle_ended_early()
                                       : pacer.settle_ended_early();
  evidence.ended_in_quiet_window = pacer.phase() == sim::Pacer::Phase::quiet_window;
  review_verdict(evidence, live.result);

  for (const sim::Invariant& invariant : world.invariants) {
    if (invariant.reads_memory) live.skipped.push_back(invariant.name);
  }
  live.notes = notes_on(scenario, evidence, live.result.outcome);
  live.output = program.output().text();
  live.requests = program.requests().text();
  return live;
}

}  // namespace stalemate::program
