#include "stalemate/reports/report_files.hpp"

#include "html/finding_page.hpp"

namespace stalemate::reports {
namespace {

template <class Report>
std::vector<ReportFile> all_files(const Report& report) {
  std::vector<ReportFile> files = finding_files(report);
  files.push_back({"index.html", to_html(report)});
  files.push_back({"junit.xml", to_junit(report)});
  files.push_back({"summary.md", to_markdown(report)});
  files.push_back({"summary.json", to_json(report)});
  return files;
}

}  // namespace

std::vector<ReportFile> report_files(const CampaignReport& report) {
  return all_files(report);
}

std::vector<ReportFile> report_files(const RegressionReport& report) {
  return all_files(report);
}

}  // namespace stalemate::reports
