#include "regression_output.hpp"

#include <fstream>

#include "inputs.hpp"
#include "report_files.hpp"
#include "terminal.hpp"

namespace stalemate::cli {
namespace {

/// Such a report can be made again at will, unlike a campaign's, so it may be replaced.
bool holds_earlier_run(const std::filesystem::path& folder) {
  std::ifstream summary(folder / "summary.json");
  return reports::is_regression_summary(std::string(std::istreambuf_iterator<char>(summary), {}));
}

/// Those of an earlier run into this folder: each page, and the files of its name. Nothing else.
void remove_earlier_findings(const std::filesystem::path& folder) {
  std::error_code ignored;
  std::vector<std::filesystem::path> pages;
  for (const auto& entry : std::filesystem::directory_iterator(folder / "findings", ignored)) {
    if (entry.path().extension() == ".html") pages.push_back(entry.path());
  }
  for (std::filesystem::path& file : pages) {
    for (const char* extension : {".html", ".dot", ".yaml"}) {
      std::filesystem::remove(file.replace_extension(extension), ignored);
    }
  }
}

}  // namespace

RegressionOutput::RegressionOutput(const Invocation& invocation, std::filesystem::path folder,
                                   std::filesystem::path junit)
    : invocation_(invocation), folder_(std::move(folder)), junit_(std::move(junit)) {
  if (!folder_.empty() && !holds_earlier_run(folder_)) check_empty(make_folder(folder_));
  if (!junit_.empty()) check_writable(junit_);
}

void RegressionOutput::print(const reports::ScenarioReport& scenario,
                             const reports::RegressionReport& whole) const {
  text() << with_first_word_in_colour(text(), to_text(scenario, whole), scenario.worst().outcome)
         << std::flush;
}

int RegressionOutput::finish(const reports::RegressionReport& report) const {
  if (report.scenarios.size() > 1) text() << totals_line(report) << '\n';
  if (invocation_.json) invocation_.out << to_json(report);
  if (!junit_.empty()) fuzz::write_file(junit_, to_junit(report));
  if (!folder_.empty()) {
    remove_earlier_findings(folder_);
    write_report_files(invocation_, folder_, report);
  }
  return exit_status(report.outcome());
}

}  // namespace stalemate::cli
