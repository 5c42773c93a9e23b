#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "stalemate/fuzz/storage/summary.hpp"
#include "stalemate/reports/outside_program.hpp"
#include "stalemate/reports/story.hpp"

namespace stalemate::reports {

/// What `fuzz`, `explore` or `report` did.
struct CampaignReport : fuzz::CampaignSummary {
  /// How the user starts this program, for replay commands.
  std::string program;
  /// By finding ID.
  std::map<std::string, Story> stories;
  std::optional<OutsideProgram> outside;
  /// See fuzz::group_by_cause.
  std::map<std::string, std::string> same_cause_as;
};

std::string to_text(const CampaignReport& report);
std::string to_json(const CampaignReport& report);
std::string to_junit(const CampaignReport& report);
std::string to_html(const CampaignReport& report);

/// For a CI job's page.
std::string to_markdown(const CampaignReport& report);

/// One line, for a campaign that is under way.
std::string progress_line(const fuzz::CampaignResult& result, std::optional<double> seconds_left);

}  // namespace stalemate::reports
