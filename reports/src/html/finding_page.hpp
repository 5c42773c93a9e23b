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

/// Its status and acceptance as badges; nothing without a history.
std::string standing_badges(const Standing* standing);
/// When it was first seen, and why it is accepted.
std::string standing_text(const Standing* standing);

template <class Map>
const typename Map::mapped_type* entry_of(const Map& by_id, const std::string& id) {
  const auto found = by_id.find(id);
  return found == by_id.end() ? nullptr : &found->second;
}

}  // namespace stalemate::reports::html
