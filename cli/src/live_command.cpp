#include <fmt/format.h>

#include "commands.hpp"
#include "inputs.hpp"
#include "regression_output.hpp"
#include "stalemate/reports/quoting.hpp"
#include "stop_signals.hpp"

namespace stalemate::cli {
namespace {

std::string with_times(const std::vector<sim::OutputLine>& lines) {
  std::string text;
  for (const auto& [time, line] : lines) {
    text += fmt::format("{:>11.6f} {}\n", to_seconds(time.time_since_epoch()), line);
  }
  return text;
}

/// That check needs runs that repeat, so a file that asks for it cannot pass.
void miss_determinism_check(const sim::Checks& checks, sim::RegressionResult& result) {
  if (!checks.determinism || result.outcome < sim::Outcome::inconclusive) return;
  result.untested.push_back(
      {.text = "the file asks for the determinism check, which needs runs that repeat"});
  result.outcome = sim::Outcome::inconclusive;
}

}  // namespace

int live_command(const Invocation& invocation, const LiveFlags& flags) {
  reports::ScenarioReport scenario{flags.file, read_one_scenario(flags.file, invocation)};
  RegressionOutput output(invocation, flags.out, flags.junit);

  sim::Scenario seeded = scenario.scenario;
  seeded.plan.seed = flags.seed.value_or(seeded.plan.seed);
  seeded.checks.determinism = false;
  // It is always kept, since the run cannot be had again.
  sim::Trace trace;
  const StopSignals signals;
  sim::RegressionResult result = sim::run_regression(invocation.world, seeded, seeded.plan.seed,
                                                     {.defects = std::vector<std::string>(),
                                                      .strict = flags.strict,
                                                      .trace = &trace,
                                                      .repeats_program = false});
  miss_determinism_check(scenario.scenario.checks, result);
  if (result.run.program && !seeded.defects.empty()) {
    result.run.program->notes.emplace_back("the file's defects were left off");
  }

  if (flags.trace) {
    output.text() << reports::printable(
        fmt::format("trace of {}, seed {}:\n{}HTTP requests, as each ended:\n{}", seeded.name,
                    seeded.plan.seed, sim::to_text(trace), with_times(trace.requests)));
  }
  if (const auto& violations = result.run.violations; !violations.empty()) {
    scenario.story = reports::tell_story(seeded.plan, trace, violations.front());
  }
  scenario.results.push_back(std::move(result));
  reports::RegressionReport report{.program = invocation.program,
                                   .scenarios = {std::move(scenario)},
                                   .outside = invocation.outside};
  if (flags.strict) report.flags.emplace_back("--strict");
  output.print(report.scenarios.front(), report);
  return output.finish(report, {{"command.log", with_times(trace.output)},
                                {"requests.log", with_times(trace.requests)}});
}

}  // namespace stalemate::cli
