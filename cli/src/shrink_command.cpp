#include <algorithm>

#include <fmt/format.h>

#include "commands.hpp"
#include "inputs.hpp"
#include "run_progress.hpp"
#include "stalemate/reports/quoting.hpp"
#include "stalemate/runtime/hash.hpp"
#include "stalemate/sim/plan/scenario_file.hpp"

namespace stalemate::cli {
namespace {

/// The first line tells an earlier output from a user's scenario, and from one that a user edited.
std::string with_signature(std::string_view scenario) {
  return fmt::format("# Written by shrink ({:08x}).\n{}", hash_text(scenario) >> 32U, scenario);
}

const fuzz::OutputSort shrunk_file{"an unedited output of `shrink`", [](std::string_view content) {
                                     return content ==
                                            with_signature(content.substr(content.find('\n') + 1));
                                   }};

}  // namespace

int shrink_command(const Invocation& invocation, const ShrinkFlags& flags) {
  check_defects(invocation.world, flags.defects);
  sim::Scenario scenario = read_one_scenario(flags.file, invocation);
  if (!flags.defects.empty()) {
    // If several of them can make it fail, the shrinker keeps the file's own.
    const std::vector<std::string> own = std::exchange(scenario.defects, flags.defects);
    std::ranges::partition(scenario.defects, [&](const std::string& defect) {
      return std::ranges::count(own, defect) > 0;
    });
  }
  if (flags.seed) scenario.plan.seed = *flags.seed;

  const sim::RunOptions options = sim::options_of(scenario);
  if (!flags.out.empty()) invocation.outputs.claim(flags.out, shrunk_file);
  std::optional<RunProgress> progress(std::in_place, invocation, "shrinking " + flags.file);
  sim::Runner& runner = progress->runner();
  const sim::RunResult result = runner.run(scenario.plan, options);
  const auto failures = fuzz::failures_of(result);
  if (failures.empty()) {
    const std::string hint =
        scenario.catches.empty() ? "" : "; try --defect " + scenario.catches.front();
    throw sim::InputError("it breaks no invariant, so there is nothing to shrink" + hint)
        .in_file(flags.file);
  }

  const fuzz::Symptom& symptom = failures.front().symptom;
  const std::size_t steps_before = scenario.plan.steps.size();
  const fuzz::Shrunk shrunk = fuzz::shrink_failure(runner, {scenario.plan, failures.front()},
                                                   result.events, {options, flags.budget});
  progress.reset();
  const std::uint64_t runs = shrunk.runs;
  scenario.plan = shrunk.best.plan;
  scenario.defects = shrunk.defects;
  // A saved finding's message has the names and times of the plan as it was.
  if (scenario.about.starts_with(symptom.what)) scenario.about = shrunk.best.failure.message;
  // What is left shows this one failure, and may no longer guard against anything else.
  scenario.catches.clear();
  scenario.catches_mutants.clear();
  if (scenario.name == std::filesystem::path(flags.file).stem()) scenario.name.clear();

  const std::string text = with_signature(sim::print_scenario(scenario));
  if (flags.out.empty()) {
    invocation.out << text;
  } else {
    invocation.outputs.write(flags.out, shrunk_file, text);
  }
  invocation.err << fmt::format("{}: from {} to {}, in {}{}\n", symptom.invariant,
                                reports::counted(steps_before, "step"), scenario.plan.steps.size(),
                                reports::counted(runs, "run"),
                                runs == flags.budget ? ", which is the whole --budget" : "");
  return symptom.is_violation() ? exit_found : exit_inconclusive;
}

}  // namespace stalemate::cli
