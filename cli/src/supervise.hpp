#pragma once

#include "campaign_folder.hpp"
#include "commands.hpp"

namespace stalemate::cli {

/// One campaign in its folder: a new one, one to go on with, or a finished one to give again.
class Supervision {
 public:
  /// `wanted` has the engine, the seed and the engine's own settings. Throws InputError if the
  /// folder holds anything else.
  Supervision(const Invocation& invocation, const std::string& out, fuzz::CampaignOptions options,
              reports::CampaignReport wanted, bool seed_given);

  const std::filesystem::path& folder() const { return options_.folder; }
  /// A campaign that goes on keeps the seed that it drew.
  std::uint64_t seed() const { return report_.seed; }

  /// Runs until its limit, Ctrl-C or SIGTERM, then writes and prints the report. Returns the exit
  /// status.
  int run(const fuzz::Engine& engine);

 private:
  void search(const fuzz::Engine& engine);
  void save_checkpoint(const fuzz::CampaignResult& so_far);
  std::optional<double> seconds_left(const fuzz::CampaignResult& so_far) const;

  const Invocation& invocation_;
  fuzz::CampaignOptions options_;
  std::optional<FolderLock> lock_;
  reports::CampaignReport report_;
};

/// Writes a campaign's report into `folder`, and prints it. Returns the exit status.
int publish(const Invocation& invocation, const std::filesystem::path& folder,
            reports::CampaignReport report);

}  // namespace stalemate::cli
