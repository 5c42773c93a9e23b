#include <fmt/format.h>

#include "commands.hpp"
#include "inputs.hpp"
#include "run_progress.hpp"
#include "stalemate/fuzz/files.hpp"
#include "stalemate/fuzz/nights/promote.hpp"
#include "stalemate/reports/quoting.hpp"
#include "stalemate/sim/plan/scenario_file.hpp"

namespace stalemate::cli {
namespace {

/// Not even an earlier promotion, since a team keeps and edits those.
const fuzz::OutputSort new_scenario{"the same scenario, but has other content",
                                    [](std::string_view /*content*/) { return false; }};

fuzz::Promotion promote_file(const Invocation& invocation, const std::string& file) {
  sim::Scenario finding = read_one_scenario(file, invocation);
  RunProgress progress(invocation, "promoting " + file);
  try {
    return fuzz::promote(progress.runner(), std::move(finding), progress.warnings());
  } catch (const sim::InputError& error) {
    throw error.in_file(file);
  }
}

/// Empty if `run` will pass it, or fail it for its bug.
std::string why_inconclusive(const sim::RegressionResult& result) {
  if (result.outcome != sim::Outcome::inconclusive || result.untested.empty()) return {};
  const sim::Untested& first = result.untested.front();
  return first.step ? fmt::format("step {}: {}", *first.step + 1, first.text) : first.text;
}

}  // namespace

int promote_command(const Invocation& invocation, const PromoteFlags& flags) {
  const std::string origin = std::filesystem::path(flags.finding).stem();
  const std::string stem = flags.name.empty() ? origin : flags.name;
  if (stem.find('/') != std::string::npos || stem.starts_with('.')) {
    throw sim::InputError("--name: a file's stem has no '/', and does not start with '.'");
  }
  auto [scenario, result] = promote_file(invocation, flags.finding);
  if (scenario.name == origin) scenario.name.clear();
  if (scenario.source.empty()) scenario.source = "the fuzzer's finding " + origin;

  const std::filesystem::path file = std::filesystem::path(flags.to) / (stem + ".yaml");
  const std::string text = sim::print_scenario(scenario);
  if (!is_regular_file(file) || fuzz::read_file(file) != text)
    invocation.outputs.write(file, new_scenario, text);

  const std::string doubt = why_inconclusive(result);
  std::string remark =
      result.outcome == sim::Outcome::pass ? "" : ", which fails until the bug is fixed";
  if (!doubt.empty()) remark = ", which is inconclusive until you edit it: " + doubt;
  invocation.out << reports::printable(
      fmt::format("wrote {}{}\nrun it: {}\n", file.string(), remark,
                  reports::replay_command(
                      invocation.program, file,
                      invocation.outside.value_or(reports::OutsideProgram()).replay_words)));
  return doubt.empty() ? exit_clean : exit_inconclusive;
}

}  // namespace stalemate::cli
