#pragma once

#include <optional>

#include "stalemate/fuzz/campaign.hpp"

namespace stalemate::fuzz {

/// Adds up campaigns whose runs do not overlap. Their files are copied into `folder`. Each finding
/// keeps the plan of its lowest-numbered run, so shards merge to what one campaign would have
/// found.
CampaignResult merge_results(const sim::WorldType& world, const std::vector<CampaignResult>& parts,
                             const std::filesystem::path& folder);

inline constexpr std::uint64_t recheck_seeds = 200;

/// What has become of a finding that a search no longer meets.
struct Recheck {
  /// With a count of zero, if its scenario still fails in the same way.
  std::optional<Finding> still_fails;
  /// It passes under every seed, and each of its faults still takes effect. If not, and it does not
  /// fail as before either, then it no longer tests what it did.
  bool fixed = false;
};

/// Runs a finding's saved scenario under many seeds, with `defects` in place of its own. A finding
/// that still fails is saved in `folder`.
Recheck recheck(const sim::WorldType& world, const std::string& id,
                const std::string& scenario_text, const std::vector<std::string>& defects,
                const std::filesystem::path& folder);

}  // namespace stalemate::fuzz
