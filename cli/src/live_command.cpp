#include <fmt/core.h>

#include "commands.hpp"
#include "inputs.hpp"
#include "regression_output.hpp"
#include "stalemate/program/live_run.hpp"
#include "stalemate/reports/quoting.hpp"

namespace stalemate::cli {
namespace {

std::vector<std::string> live_replay_flags(const LiveFlags& flags) {
  std::vector<std::string> words;
  if (flags.strict) words.emplace_back("--strict");
  const auto add = [&](const char* flag, Duration program::LiveTimeouts::* limit) {
    if (flags.timeouts.*limit == program::LiveTimeouts().*limit) return;
    words.insert(words.end(), {flag, to_text(flags.timeouts.*limit)});
  };
  add("--quiet-for", &program::LiveTimeouts::quiet_for);
  add("--settle-within", &program::LiveTimeouts::settle_within);
  add("--connect-within", &program::LiveTimeouts::connect_within);
  return words;
}

}  // namespace

int live_command(const Invocation& invocation, const LiveFlags& flags) {
  const std::vector<std::string>& command = invocation.outside_command;
  if (command.empty()) throw sim::InputError("live needs a command to run, last and after --");
  reports::ScenarioReport scenario{flags.file, read_one_scenario(flags.file, invocation)};
  try {
    program::check_replaceable(invocation.world, scenario.scenario.plan, flags.replace);
  } catch (const sim::InputError& error) {
    throw error.in_file("--replace");
  }
  RegressionOutput output(invocation, flags.out, flags.junit);

  sim::Scenario seeded = scenario.scenario;
  seeded.plan.seed = flags.seed.value_or(seeded.plan.seed);
  program::LiveResult live =
      run_live(invocation.world, seeded,
               program::LiveOptions{flags.replace, command, flags.strict, flags.timeouts});

  if (flags.trace) {
    output.text() << reports::printable(
        fmt::format("trace of {}, seed {}:\n{}HTTP requests, as each ended:\n{}", seeded.name,
                    seeded.plan.seed, sim::to_text(live.trace), live.requests));
  }
  if (const auto& violations = live.result.run.violations; !violations.empty()) {
    scenario.story = reports::tell_story(seeded.plan, live.trace, violations.front());
  }
  scenario.results.push_back(std::move(live.result));
  const reports::RegressionReport report{
      .program = invocation.program,
      .flags = live_replay_flags(flags),
      .scenarios = {std::move(scenario)},
      .live = reports::Replacement{flags.replace, command, live.skipped, live.notes}};
  output.print(report.scenarios.front(), report);
  return output.finish(report, {{"command.log", live.output}, {"requests.log", live.requests}});
}

}  // namespace stalemate::cli
