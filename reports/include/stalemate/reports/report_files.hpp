#pragma once

#include "stalemate/fuzz/storage/outputs.hpp"
#include "stalemate/reports/campaign_report.hpp"
#include "stalemate/reports/regression_report.hpp"

namespace stalemate::reports {

using fuzz::ReportFile;

/// All that goes into a report's folder. The summary is last, so that a folder which has it is
/// whole.
std::vector<ReportFile> report_files(const CampaignReport& report);
std::vector<ReportFile> report_files(const RegressionReport& report);

/// What `--junit` may replace.
extern const fuzz::OutputSort junit_file;

}  // namespace stalemate::reports
