#include "support/play.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/format.h>

#include "stalemate/sim/plan/scenario_file.hpp"

namespace stalemate::test {

sim::Scenario scenario_of(const sim::WorldType& world, std::string_view text) {
  if (text.starts_with('\n')) text.remove_prefix(1);
  const std::string_view indent = text.substr(0, text.find_first_not_of(' '));
  return sim::parse_scenario(fmt::format("{}version: 1\n{}", indent, text), world);
}

sim::RunResult play(const sim::WorldType& world, std::string_view text, sim::RunOptions options) {
  const sim::Scenario scenario = scenario_of(world, text);
  options.defects.insert(options.defects.end(), scenario.defects.begin(), scenario.defects.end());
  return sim::run(world, scenario.plan, options);
}

std::string complaints(const sim::RunResult& result) {
  std::string text;
  for (const sim::Violation& violation : result.violations) {
    text += fmt::format("violation of {}: {}\n", violation.invariant, violation.message());
  }
  for (const sim::StepNote& miss : result.misses) {
    text += fmt::format("miss at step {}: {}\n", miss.step + 1, miss.text);
  }
  for (const sim::StepNote& warning : result.warnings) {
    text += fmt::format("warning at step {}: {}\n", warning.step + 1, warning.text);
  }
  if (!result.inconclusive.empty()) text += fmt::format("inconclusive: {}\n", result.inconclusive);
  return text;
}

std::string test_name(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  return text;
}

}  // namespace stalemate::test
