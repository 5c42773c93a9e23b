#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "stalemate/fuzz/campaign_result.hpp"
#include "stalemate/sim/runner/runner.hpp"

namespace stalemate::fuzz {

/// What a history says of a finding. The most pressing first.
enum class FindingStatus : std::uint8_t {
  first_seen,
  back_again,
  known,
  /// A saved scenario can no longer be run to its end.
  untested,
  /// A saved scenario now ends in another finding.
  superseded,
  /// All saved scenarios pass, but one of them with a fault that no longer strikes.
  stale,
  fixed,
};
constexpr auto names_of(FindingStatus /*tag*/) {
  return std::to_array<std::string_view>(
      {"new", "back again", "known", "untested", "superseded", "stale", "fixed"});
}

struct FindingRecord {
  FindingStatus status = FindingStatus::first_seen;
  std::string first_night;
  std::string first_build;
};

/// A finding of an earlier night that does not fail tonight.
struct PastFinding {
  std::string id;
  std::string message;
  FindingRecord record;
  /// The texts of the saved scenarios that could not be tested.
  std::vector<std::string> untested;
};

/// What `fuzz`, `explore` or `report` did: the content of summary.json and of checkpoint.json.
struct CampaignSummary {
  std::string engine;
  std::uint64_t seed = 0;
  Shard shard;
  std::vector<std::string> defects;
  /// Given for `explore`, each of whose runs but the first tries one point.
  std::optional<std::size_t> points_skipped;
  CampaignResult result;

  /// Identifies the program that ran it.
  std::string build;
  /// All else that decides its runs, such as its limits and its filter, by flag.
  std::map<std::string, std::string> settings;
  /// Drawn when a campaign starts, to tell it from another with the same seed. A merged summary has
  /// those of all its shards.
  std::vector<std::string> tokens;
  bool merged = false;
  /// What should have been tested and was not, such as a missing shard: a sentence each.
  std::vector<std::string> gaps;

  /// Its number in the history, from 1. This and the next two are empty without a history.
  std::optional<std::uint64_t> night;
  /// By finding ID.
  std::map<std::string, FindingRecord> records;
  std::vector<PastFinding> past_findings;
  /// The reasons for findings that fail nothing, by ID.
  std::map<std::string, std::string> accepted;
  /// Why an acceptance does not cover tonight's finding, by ID.
  std::map<std::string, std::string> not_accepted;
  /// With an outside program: how each finding's scenario fared when it was run again, by ID.
  std::map<std::string, sim::Repeats> repeats;

  /// Whether every run that was repeated took the same course.
  bool is_deterministic() const;
  /// The result's own, and the gaps.
  std::vector<std::string> inconclusive_reasons() const;
  /// As the result's, but with the gaps and without the accepted findings.
  sim::Outcome outcome() const;
};

/// `stories` has the lines of each finding's story, by ID.
std::string print_summary(const CampaignSummary& summary,
                          const std::map<std::string, std::vector<std::string>>& stories = {});

/// Reads what print_summary wrote, with the scenario files in the same folder. Empty for the
/// summary of a `run`. Throws InputError.
std::optional<CampaignSummary> read_summary(const std::filesystem::path& file);

}  // namespace stalemate::fuzz
