#include <csignal>
#include <fstream>
#include <map>
#include <thread>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "commands.hpp"
#include "inputs.hpp"
#include "regression_output.hpp"
#include "run_progress.hpp"
#include "stalemate/reports/quoting.hpp"
#include "stalemate/reports/regression_report.hpp"
#include "stalemate/sim/plan/scenario_file.hpp"
#include "stalemate/sim/stage.hpp"

namespace stalemate::cli {
namespace {

using reports::ScenarioReport;

/// Reports every bad file, and not only the first.
std::vector<ScenarioReport> read_all(const Invocation& invocation,
                                     const std::vector<std::string>& paths) {
  std::vector<ScenarioReport> scenarios;
  std::vector<std::string> errors;
  const auto noting_errors = [&](const auto& work) {
    try {
      work();
    } catch (const sim::InputError& error) {
      errors.emplace_back(error.what());
    }
  };
  for (const std::string& path : paths) {
    noting_errors([&] {
      for (const auto& file : sim::find_scenario_files(path)) {
        noting_errors([&] { scenarios.push_back({file, read_one_scenario(file, invocation)}); });
      }
    });
  }
  if (!errors.empty()) throw sim::InputError(fmt::format("{}", fmt::join(errors, "\n")));
  return scenarios;
}

std::vector<std::string> replay_flags(const RunFlags& flags) {
  std::vector<std::string> words;
  for (const std::string& defect : flags.defects) words.insert(words.end(), {"--defect", defect});
  if (flags.strict) words.emplace_back("--strict");
  if (flags.checks.twin) words.emplace_back("--twin");
  if (flags.checks.determinism) words.emplace_back("--check-determinism");
  return words;
}

bool debugger_is_attached() {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != "TracerPid:") {
  }
  return status >> word && word != "0";
}

/// With no debugger to catch it, the trap would only kill the program.
void check_breakpoint(const reports::RegressionReport& report, const RunFlags& flags) {
  if (report.scenarios.size() > 1 || flags.seeds > 1) {
    throw sim::InputError("--break-at takes one scenario and one seed");
  }
  if (debugger_is_attached()) return;
  std::vector<std::string> words = report.flags;
  if (flags.seed) words.insert(words.end(), {"--seed", std::to_string(*flags.seed)});
  words.insert(words.end(), {"--break-at", std::to_string(*flags.break_at)});
  throw sim::InputError(
      "--break-at needs a debugger: gdb -ex run --args " +
      reports::replay_command(report.program, report.scenarios.front().file, words));
}

/// The first seed of each scenario whose determinism is to be checked. Then it waits for the next
/// real second, since two quick runs would agree on a clock that is read in whole seconds.
std::map<const ScenarioReport*, sim::Trace> trace_ahead(
    sim::Runner& runner, const RunFlags& flags, const std::vector<ScenarioReport>& scenarios) {
  std::map<const ScenarioReport*, sim::Trace> traces;
  for (const ScenarioReport& each : scenarios) {
    if (!each.scenario.checks.determinism) continue;
    sim::Plan plan = each.scenario.plan;
    plan.seed = flags.seed.value_or(plan.seed);
    sim::RunOptions options = sim::options_of(each.scenario);
    if (!flags.defects.empty()) options.defects = flags.defects;
    options.trace = &traces[&each];
    options.checks = {};
    const sim::RunResult result = runner.run(plan, options);
    if (result.aborted) traces.erase(&each);
  }
  // time() may lag the precise clock by a tick.
  const auto next_second =
      std::chrono::ceil<std::chrono::seconds>(std::chrono::system_clock::now());
  if (!traces.empty()) std::this_thread::sleep_until(next_second + 20ms);
  return traces;
}

std::vector<sim::RegressionResult> run_scenario(const Invocation& invocation, bool isolated,
                                                const RunFlags& flags,
                                                const sim::Scenario& scenario,
                                                const sim::Trace* earlier) {
  sim::RegressionOptions options{.strict = flags.strict, .earlier_trace = earlier};
  if (!flags.defects.empty()) options.defects = flags.defects;
  if (flags.break_at) {
    options.on_built = [&](sim::Stage& stage) {
      stage.simulation().break_at(*flags.break_at, [] { std::raise(SIGTRAP); });
    };
  }
  const std::uint64_t first_seed = flags.seed.value_or(scenario.plan.seed);
  const auto run_seeds = [&](std::uint64_t first, std::uint64_t count) {
    RunProgress progress(invocation, "running " + scenario.name, isolated);
    return sim::run_regression(progress.runner(), scenario, first, count, options);
  };
  if (!flags.trace) return run_seeds(first_seed, flags.seeds);

  std::vector<sim::RegressionResult> results;
  sim::Trace trace;
  options.trace = &trace;
  for (std::uint64_t seed = first_seed; results.size() < flags.seeds; ++seed) {
    results.push_back(run_seeds(seed, 1).front());
    options.earlier_trace = nullptr;
    (invocation.json ? invocation.err : invocation.out) << reports::printable(
        fmt::format("trace of {}, seed {}:\n{}", scenario.name, seed, sim::to_text(trace)));
  }
  return results;
}

}  // namespace

int run_command(const Invocation& invocation, const RunFlags& flags) {
  check_defects(invocation.world, flags.defects);
  reports::RegressionReport report{invocation.program, replay_flags(flags),
                                   read_all(invocation, flags.paths), flags.defects,
                                   invocation.outside};
  if (flags.break_at) check_breakpoint(report, flags);
  RegressionOutput output(invocation, flags.out, flags.junit);

  for (ScenarioReport& each : report.scenarios) {
    each.scenario.checks.twin |= flags.checks.twin;
    each.scenario.checks.determinism |= flags.checks.determinism;
  }
  // A debugger would not follow a run into another process.
  const bool isolated = !debugger_is_attached();
  const auto earlier = trace_ahead(RunProgress(invocation, "tracing first runs", isolated).runner(),
                                   flags, report.scenarios);

  for (ScenarioReport& each : report.scenarios) {
    each.results = run_scenario(invocation, isolated, flags, each.scenario,
                                earlier.contains(&each) ? &earlier.at(&each) : nullptr);
    if (const EventNumber events = each.results.front().run.events; flags.break_at > events) {
      throw sim::InputError(fmt::format("--break-at {}: the run has only {}", *flags.break_at,
                                        reports::counted(events, "event")));
    }
    sim::pool_seeds(each.results);
    if (each.worst().outcome == sim::Outcome::violation) {
      const auto replay = fuzz::replay_violation(
          RunProgress(invocation, "replaying " + each.scenario.name, isolated).runner(),
          each.as_run(report));
      if (replay) each.story = reports::tell_story(*replay);
    }
    output.print(each, report);
  }
  return output.finish(report);
}

}  // namespace stalemate::cli
