#pragma once

#include "stalemate/fuzz/campaign_result.hpp"

namespace stalemate::fuzz {

/// Adds up the totals of campaigns whose runs do not overlap. It leaves out their findings.
CampaignResult add_up(const std::vector<CampaignResult>& parts);

/// Adds a finding to those of a report in `folder`. If they have its ID already, its scenarios with
/// other shapes become variants there. The counts are added up.
void merge_finding(const sim::WorldType& world, const std::filesystem::path& folder, Finding more,
                   std::vector<Finding>& findings);

}  // namespace stalemate::fuzz
