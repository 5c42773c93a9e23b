#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "stalemate/reports/outside_program.hpp"
#include "stalemate/reports/story.hpp"
#include "stalemate/sim/regression.hpp"

namespace stalemate::reports {

struct RegressionReport;

/// One scenario file, under each of its seeds.
struct ScenarioReport {
  std::filesystem::path file;
  sim::Scenario scenario;
  std::vector<sim::RegressionResult> results;
  /// Of the worst result, if that is a violation.
  std::optional<Story> story;

  /// The first result with the gravest outcome. There must be one.
  const sim::RegressionResult& worst() const;
  /// The scenario with the seed and the defects of that result.
  sim::Scenario as_run(const RegressionReport& whole) const;
};

/// What `run` or `live` did.
struct RegressionReport {
  /// How the user starts this program, for replay commands.
  std::string program;
  /// The flags that a replay needs besides its seed.
  std::vector<std::string> flags;
  std::vector<ScenarioReport> scenarios;
  /// If any, they replace each scenario's own.
  std::vector<std::string> defects;
  std::optional<OutsideProgram> outside;

  sim::Outcome outcome() const;
};

/// A verdict, then what went wrong under the worst seed, then warnings.
std::string to_text(const ScenarioReport& scenario, const RegressionReport& whole);
/// One line of totals.
std::string totals_line(const RegressionReport& report);
std::string to_json(const RegressionReport& report);
std::string to_junit(const RegressionReport& report);
std::string to_markdown(const RegressionReport& report);
std::string to_html(const RegressionReport& report);

}  // namespace stalemate::reports
