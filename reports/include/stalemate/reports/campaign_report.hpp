#pragma once

#include <optional>
#include <string>
#include <vector>

#include "stalemate/fuzz/campaign.hpp"

namespace stalemate::reports {

/// What `fuzz` or `explore` did.
struct CampaignReport {
  /// How the user starts this program, for replay commands.
  std::string program;
  std::string engine;
  std::uint64_t seed = 0;
  fuzz::Shard shard;
  std::vector<std::string> defects;
  /// Given for `explore`, each of whose runs but the first tries one point.
  std::optional<std::size_t> points_skipped;
  fuzz::CampaignResult result;
};

std::string to_text(const CampaignReport& report);
std::string to_json(const CampaignReport& report);
std::string to_junit(const CampaignReport& report);
std::string to_html(const CampaignReport& report);

/// One line, for a campaign that is under way.
std::string progress_line(const fuzz::CampaignResult& result);

}  // namespace stalemate::reports
