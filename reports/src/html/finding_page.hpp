#pragma once

#include "html/page.hpp"
#include "stalemate/reports/report_files.hpp"

namespace stalemate::reports {

/// A page for each finding, and a graph for each that has a story.
std::vector<ReportFile> finding_files(const CampaignReport& report);
/// The same for each scenario that did not pass, with a scenario file that needs no flags.
std::vector<ReportFile> finding_files(const RegressionReport& report);

}  // namespace stalemate::reports

namespace stalemate::reports::html {

/// From index.html.
inline std::string page_path(const std::string& id) {
  return "findings/" + id + ".html";
}

/// Safe as a file name, and unique among the report's scenarios.
std::string finding_id(const ScenarioReport& scenario, const RegressionReport& whole);

std::string status_badge(fuzz::FindingStatus status);
/// Its status and its acceptance, where it has them.
std::string badges_of(const fuzz::Finding& finding, const CampaignReport& report);

template <class Map>
const typename Map::mapped_type* entry_of(const Map& by_id, const std::string& id) {
  const auto found = by_id.find(id);
  return found == by_id.end() ? nullptr : &found->second;
}

}  // namespace stalemate::reports::html
