#pragma once

#include <filesystem>

#include "stalemate/reports/campaign_report.hpp"
#include "stalemate/reports/regression_report.hpp"

namespace stalemate::reports {

/// A file that goes beside index.html.
struct ReportFile {
  /// Relative to the report's folder.
  std::filesystem::path path;
  std::string text;
};

/// A page for each finding, and a graph for each that has a story.
std::vector<ReportFile> finding_files(const CampaignReport& report);

/// The same for each scenario that did not pass, with a scenario file that needs no flags.
std::vector<ReportFile> finding_files(const RegressionReport& report);

}  // namespace stalemate::reports
