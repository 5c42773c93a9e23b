#pragma once

#include <optional>

#include "stalemate/fuzz/campaign.hpp"
#include "stalemate/fuzz/storage/outputs.hpp"
#include "stalemate/fuzz/storage/summary.hpp"

namespace stalemate::fuzz {

/// The latest state of the campaign in `folder`; empty if there is none. Throws InputError.
std::optional<CampaignSummary> read_campaign(const std::filesystem::path& folder);

/// One campaign in its folder: a new one, one to go on with, or a finished one to give again.
class CampaignFolder {
 public:
  /// Without `seed_given`, a campaign that goes on keeps the seed that it drew. Throws InputError
  /// if the folder holds anything but the campaign that is `wanted`.
  CampaignFolder(const std::filesystem::path& given, CampaignSummary wanted, bool seed_given,
                 const Outputs& outputs);

  const std::filesystem::path& path() const { return folder_.path(); }
  const CampaignSummary& summary() const { return summary_; }
  /// Whether the campaign was there already.
  bool resumed() const { return resumed_; }

  void save_checkpoint(const CampaignResult& so_far);
  /// Writes the report of the last checkpoint, which a finished campaign then no longer needs.
  void publish(const std::vector<ReportFile>& files);

 private:
  ReportFolder folder_;
  CampaignSummary summary_;
  bool resumed_ = false;
};

// For a campaign's settings, which must not differ by the order of flags or the path of a file.
std::map<std::string, std::string> settings_of(const CampaignOptions& options);
std::string sorted_list(const std::vector<std::string>& names);
std::string digest_of(const std::vector<sim::Plan>& plans);

}  // namespace stalemate::fuzz
