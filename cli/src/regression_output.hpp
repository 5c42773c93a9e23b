#pragma once

#include <filesystem>

#include "commands.hpp"
#include "stalemate/reports/regression_report.hpp"

namespace stalemate::cli {

/// Where the results of `run` and `live` go.
class RegressionOutput {
 public:
  /// Either path may be empty, for none. Throws InputError if one may not be written.
  RegressionOutput(const Invocation& invocation, const std::filesystem::path& folder,
                   std::filesystem::path junit);

  /// Standard output, unless that is kept for JSON.
  std::ostream& text() const { return invocation_.json ? invocation_.err : invocation_.out; }
  void print(const reports::ScenarioReport& scenario, const reports::RegressionReport& whole) const;
  /// Writes the totals and the files, with `more` in the folder. Returns the exit status.
  int finish(const reports::RegressionReport& report, std::vector<fuzz::ReportFile> more = {});

 private:
  const Invocation& invocation_;
  std::optional<fuzz::ReportFolder> folder_;
  std::filesystem::path junit_;
};

}  // namespace stalemate::cli
