#include <algorithm>

#include <fmt/core.h>

#include "commands.hpp"
#include "inputs.hpp"
#include "stalemate/fuzz/files.hpp"
#include "stalemate/fuzz/nights.hpp"
#include "stalemate/reports/quoting.hpp"
#include "stalemate/sim/plan/scenario_file.hpp"

namespace stalemate::cli {
namespace {

std::uint64_t seeds_that_catch(const sim::WorldType& world, sim::Scenario scenario,
                               const std::string& defect) {
  sim::RunOptions options = sim::options_of(scenario);
  options.defects = {defect};
  std::uint64_t caught = 0;
  for (std::uint64_t number = 0; number < fuzz::recheck_seeds; ++number, ++scenario.plan.seed) {
    if (!sim::run(world, scenario.plan, options).violations.empty()) ++caught;
    if (caught == 0) break;  // Not under its own seed, which is the one that `run` takes.
  }
  return caught;
}

/// A regression runs on the sound core, and names the defects that it would notice.
void turn_defects_into_catches(const Invocation& invocation, sim::Scenario& scenario,
                               const std::string& file) {
  if (scenario.defects.empty()) return;
  for (const std::string& defect : std::exchange(scenario.defects, {})) {
    const std::uint64_t caught = seeds_that_catch(invocation.world, scenario, defect);
    if (caught == 0 || std::ranges::count(scenario.catches, defect) > 0) continue;
    scenario.catches.push_back(defect);
    if (caught == fuzz::recheck_seeds) continue;
    warnings_of(invocation)(
        fmt::format("it catches {} under its own seed, but under only {} of {} seeds", defect,
                    caught, fuzz::recheck_seeds));
  }
  if (scenario.catches.empty()) {
    throw sim::InputError(
        "no one of its defects breaks an invariant, so it would guard against nothing")
        .in_file(file);
  }
}

}  // namespace

int promote_command(const Invocation& invocation, const PromoteFlags& flags) {
  sim::Scenario scenario = read_one_scenario(flags.finding, invocation.world);
  const std::string origin = std::filesystem::path(flags.finding).stem();
  const std::string stem = flags.name.empty() ? origin : flags.name;
  if (stem.find('/') != std::string::npos || stem.starts_with('.')) {
    throw sim::InputError("--name: a file's stem has no '/', and does not start with '.'");
  }
  turn_defects_into_catches(invocation, scenario, flags.finding);
  if (scenario.name == origin) scenario.name.clear();
  if (scenario.source.empty()) scenario.source = "the fuzzer's finding " + origin;

  const std::filesystem::path file = std::filesystem::path(flags.to) / (stem + ".yaml");
  const std::string text = sim::print_scenario(scenario);
  check_writable(file);
  if (exists(file) && fuzz::read_file(file) != text) {
    throw sim::InputError("it exists, with other content; choose another --name")
        .in_file(file.string());
  }
  fuzz::write_file(file, text);
  invocation.out << reports::printable(
      fmt::format("wrote {}{}\nrun it: {}\n", file.string(),
                  scenario.catches.empty() ? ", which fails until the bug is fixed" : "",
                  reports::replay_command(invocation.program, file)));
  return exit_clean;
}

}  // namespace stalemate::cli
