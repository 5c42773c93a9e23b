#pragma once

#include "html/page.hpp"
#include "stalemate/reports/finding_page.hpp"

namespace stalemate::reports::html {

/// From index.html.
inline std::string page_path(const std::string& id) {
  return "findings/" + id + ".html";
}

/// Safe as a file name, and unique among the report's scenarios.
std::string finding_id(const ScenarioReport& scenario, const RegressionReport& whole);

std::string status_badge(Novelty status);
/// Its status and its acceptance, where it has them.
std::string badges_of(const fuzz::Finding& finding, const CampaignReport& report);
/// How often and since when it has been seen.
std::string record_of(const fuzz::Finding& finding, const CampaignReport& report);

template <class Map>
const typename Map::mapped_type* entry_of(const Map& by_id, const std::string& id) {
  const auto found = by_id.find(id);
  return found == by_id.end() ? nullptr : &found->second;
}

}  // namespace stalemate::reports::html
