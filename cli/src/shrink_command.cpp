#include <fmt/core.h>

#include "commands.hpp"
#include "inputs.hpp"
#include "stalemate/fuzz/files.hpp"
#include "stalemate/reports/quoting.hpp"
#include "stalemate/sim/plan/scenario_file.hpp"

namespace stalemate::cli {

int shrink_command(const Invocation& invocation, const ShrinkFlags& flags) {
  const sim::WorldType& world = invocation.world;
  check_defects(world, flags.defects);
  sim::Scenario scenario = read_one_scenario(flags.file, world);
  if (!flags.defects.empty()) scenario.defects = flags.defects;
  if (flags.seed) scenario.plan.seed = *flags.seed;

  const sim::RunOptions options = sim::options_of(scenario);
  const auto failures = fuzz::failures_of(sim::run(world, scenario.plan, options));
  if (failures.empty()) {
    const std::string hint =
        scenario.catches.empty() ? "" : "; try --defect " + scenario.catches.front();
    throw sim::InputError("it breaks no invariant, so there is nothing to shrink" + hint)
        .in_file(flags.file);
  }
  if (!flags.out.empty()) check_writable(flags.out);

  const fuzz::Symptom& symptom = failures.front().symptom;
  const std::size_t steps_before = scenario.plan.steps.size();
  std::uint64_t runs = 0;
  const auto holds = [&](const sim::Plan& plan) {
    ++runs;
    return fuzz::shows(sim::run(world, plan, options), symptom);
  };
  scenario.plan = fuzz::shrink(world, scenario.plan, holds, flags.budget);
  // What is left shows this one failure, and may no longer guard against anything else.
  scenario.catches.clear();
  scenario.catches_mutants.clear();
  if (scenario.name == std::filesystem::path(flags.file).stem()) scenario.name.clear();

  if (flags.out.empty()) {
    invocation.out << sim::print_scenario(scenario);
  } else {
    fuzz::write_file(flags.out, sim::print_scenario(scenario));
  }
  invocation.err << fmt::format("{}: from {} to {}, in {}{}\n", symptom.invariant,
                                reports::counted(steps_before, "step"), scenario.plan.steps.size(),
                                reports::counted(runs, "run"),
                                runs == flags.budget ? ", which is the whole --budget" : "");
  return symptom.is_violation() ? exit_found : exit_inconclusive;
}

}  // namespace stalemate::cli
