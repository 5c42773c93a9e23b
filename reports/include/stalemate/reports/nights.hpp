#pragma once

#include "stalemate/reports/campaign_report.hpp"

namespace stalemate::reports {

/// Throws InputError unless all ran with the same defects.
void check_mergeable(const std::vector<CampaignReport>& shards);

/// One report, whose files are in `folder`, from the shards of one or more campaigns. A shard that
/// was run twice counts once. Those that are missing or unfinished become its gaps.
CampaignReport merge_shards(const sim::WorldType& world, std::vector<CampaignReport> shards,
                            const std::filesystem::path& folder);

/// Throws InputError if there is a file, and it is not a sound history that this build reads.
void check_history(const std::filesystem::path& file);

/// Adds the report to the SQLite history in `file`, as the night of `date`, and fills in its
/// standings and past findings. One that was not met but still fails joins its findings, in
/// `folder`. Reporting the latest night again replaces it. All is written, or nothing. Throws
/// InputError for a damaged history, and for a night that later ones have followed.
void record_night(const sim::WorldType& world, const std::filesystem::path& file,
                  const std::string& date, const std::filesystem::path& folder,
                  CampaignReport& report);

}  // namespace stalemate::reports
