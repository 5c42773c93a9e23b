#pragma once

#include "commands.hpp"
#include "stalemate/fuzz/storage/campaign_folder.hpp"
#include "stalemate/reports/campaign_report.hpp"

namespace stalemate::cli {

/// A campaign as a command runs it: with a progress line, stop signals and a report.
class CampaignSession {
 public:
  /// `wanted` has the engine, the seed, the engine's own settings and the gaps. Throws InputError
  /// if the folder holds anything else.
  CampaignSession(const Invocation& invocation, const std::string& out,
                  fuzz::CampaignOptions options, fuzz::CampaignSummary wanted, bool seed_given);

  const std::filesystem::path& folder() const { return folder_.path(); }
  /// A campaign that goes on keeps the seed that it drew.
  std::uint64_t seed() const { return folder_.summary().seed; }

  /// Runs until its limit, Ctrl-C or SIGTERM, then writes and prints the report. Returns the exit
  /// status.
  int run(const fuzz::Engine& engine);

 private:
  void search(const fuzz::Engine& engine);
  std::optional<double> seconds_left(const fuzz::CampaignResult& so_far) const;

  const Invocation& invocation_;
  fuzz::CampaignOptions options_;
  fuzz::CampaignFolder folder_;
};

/// Those of a campaign's settings that tell its outside program. Empty if it has none.
std::map<std::string, std::string> program_settings(const Invocation& invocation);

/// Adds the stories, and prints the report.
reports::CampaignReport present(const Invocation& invocation, fuzz::CampaignSummary summary);

}  // namespace stalemate::cli
