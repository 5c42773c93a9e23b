#pragma once

#include <optional>

#include "stalemate/reports/campaign_report.hpp"

namespace stalemate::cli {

/// It has the form of a summary, and is there only while a campaign is unfinished.
inline constexpr std::string_view checkpoint_name = "checkpoint.json";

/// The latest state of the campaign in `folder`; empty if there is none. Throws InputError.
std::optional<reports::CampaignReport> read_campaign(const std::filesystem::path& folder);

/// Throws InputError unless the campaign that is `wanted` may go on from, or give again, the one
/// that was `saved`. Without `seed_given`, the seed of `wanted` means nothing.
void check_same_campaign(const reports::CampaignReport& saved,
                         const reports::CampaignReport& wanted, bool seed_given,
                         const std::filesystem::path& folder);

/// Keeps other campaigns out of a folder. The system lets go of it however the program ends.
class FolderLock {
 public:
  /// Throws InputError if another has it.
  explicit FolderLock(const std::filesystem::path& folder);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

 private:
  int descriptor_;
};

// For a campaign's settings, which must not differ by the order of flags or the path of a file.
std::string sorted_list(const std::vector<std::string>& names);
std::string digest_of(const std::vector<sim::Plan>& plans);

}  // namespace stalemate::cli
