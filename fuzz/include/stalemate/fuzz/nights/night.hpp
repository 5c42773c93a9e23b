#pragma once

#include "stalemate/fuzz/nights/accepted.hpp"
#include "stalemate/fuzz/storage/outputs.hpp"
#include "stalemate/fuzz/storage/summary.hpp"
#include "stalemate/sim/runner/runner.hpp"

namespace stalemate::fuzz {

struct Shards {
  std::vector<CampaignSummary> found;
  /// A sentence for each folder that has none.
  std::vector<std::string> gaps;
};

/// The campaigns in these folders, or below them. Throws InputError if there is none at all, or if
/// they ran with different defects.
Shards find_shards(const std::vector<std::filesystem::path>& folders);

/// One summary of the shards of one or more campaigns, with the paths that its scenarios will have
/// in `folder`. A shard that was run twice counts once. Those that are missing or unfinished become
/// its gaps. Each finding keeps the plan of its lowest-numbered run, so shards merge to what one
/// campaign would have found.
CampaignSummary merge_shards(const sim::WorldType& world, Shards shards,
                             const std::filesystem::path& folder);

/// Throws InputError if there is a file, and it is not a sound history that this build reads.
void check_history(const std::filesystem::path& file);

struct NightOptions {
  /// As for merge_shards.
  std::filesystem::path folder;
  /// The SQLite file of earlier nights, which is made if there is none. Empty means no history.
  std::filesystem::path history;
  std::string date;
  Accepted accepted;
};

/// Runs every saved scenario of the history again, and adds those that fail to tonight's findings.
/// Then it decides which findings are accepted, and adds the night to the history: all of it, or
/// nothing. Throws InputError for a damaged history, and for a night that later ones have followed.
void judge_night(sim::Runner& runner, const NightOptions& options, CampaignSummary& tonight);

/// The scenario files of a merged summary.
std::vector<ReportFile> scenario_files(const CampaignSummary& merged,
                                       const std::filesystem::path& folder);

}  // namespace stalemate::fuzz
