#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "stalemate/fuzz/campaign.hpp"
#include "stalemate/reports/story.hpp"

namespace stalemate::reports {

/// What a history says of a finding. The most pressing first.
enum class Novelty : std::uint8_t { first_seen, back_again, known, stale, fixed };
constexpr auto names_of(Novelty /*tag*/) {
  return std::to_array<std::string_view>({"new", "back again", "known", "stale", "fixed"});
}

struct Standing {
  Novelty status = Novelty::first_seen;
  std::string first_night;
  std::string first_build;
};

/// A finding of an earlier night that this campaign did not meet.
struct PastFinding {
  std::string id;
  std::string message;
  Standing standing;
};

/// What `fuzz`, `explore` or `report` did.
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
  /// By finding ID. Both are empty without a history.
  std::map<std::string, Standing> standings;
  std::vector<PastFinding> past_findings;
  /// By finding ID; see add_stories.
  std::map<std::string, Story> stories;

  /// Identifies the program that ran it.
  std::string build;
  /// All else that decides its runs, such as its limits and its aim, by flag.
  std::map<std::string, std::string> settings;
  /// Drawn when a campaign starts, to tell it from another with the same seed. A merged report has
  /// those of all its shards.
  std::vector<std::string> tokens;
  bool merged = false;
  /// Shards that are missing or unfinished, a sentence each.
  std::vector<std::string> gaps;
  /// The reasons for findings that fail nothing, by ID.
  std::map<std::string, std::string> accepted;

  /// As the result's, but without the accepted findings, and inconclusive if there are gaps.
  sim::Outcome outcome() const;
};

/// Replays each finding that is a violation, to explain it.
void add_stories(CampaignReport& report, const sim::WorldType& world);

std::string to_text(const CampaignReport& report);
std::string to_json(const CampaignReport& report);
std::string to_junit(const CampaignReport& report);
std::string to_html(const CampaignReport& report);

/// For a CI job's page.
std::string to_markdown(const CampaignReport& report);

/// Reads what to_json wrote, with its paths moved into the file's own folder. Empty for the summary
/// of a `run`. Throws InputError.
std::optional<CampaignReport> read_summary(const std::filesystem::path& file);

/// One line, for a campaign that is under way.
std::string progress_line(const fuzz::CampaignResult& result, std::optional<double> seconds_left);

}  // namespace stalemate::reports
