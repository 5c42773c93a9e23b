#include "regression_output.hpp"

#include <algorithm>

#include "stalemate/reports/report_files.hpp"
#include "terminal.hpp"

namespace stalemate::cli {

RegressionOutput::RegressionOutput(const Invocation& invocation,
                                   const std::filesystem::path& folder, std::filesystem::path junit)
    : invocation_(invocation), junit_(std::move(junit)) {
  // Such a report can be made again at will, unlike a campaign's, so any other may replace it.
  if (!folder.empty()) folder_.emplace(folder, fuzz::FolderOwner{"run"}, invocation.outputs);
  if (!junit_.empty()) invocation.outputs.claim(junit_, reports::junit_file);
}

void RegressionOutput::print(const reports::ScenarioReport& scenario,
                             const reports::RegressionReport& whole) const {
  text() << with_first_word_in_colour(text(), to_text(scenario, whole), scenario.worst().outcome)
         << std::flush;
}

int RegressionOutput::finish(const reports::RegressionReport& report,
                             std::vector<fuzz::ReportFile> more) {
  if (report.scenarios.size() > 1) text() << totals_line(report) << '\n';
  if (invocation_.json) invocation_.out << to_json(report);
  invocation_.out.flush();
  std::string junit = to_junit(report);
  if (folder_) {
    std::ranges::move(reports::report_files(report), std::back_inserter(more));
    // It has the time in it, and --junit may name this very file.
    junit = std::ranges::find(more, "junit.xml", &fuzz::ReportFile::path)->text;
    folder_->publish(more);
    announce_report(invocation_, folder_->path());
  }
  if (!junit_.empty()) invocation_.outputs.write(junit_, reports::junit_file, junit);
  return exit_status(report.outcome());
}

}  // namespace stalemate::cli
