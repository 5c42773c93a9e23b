#pragma once

#include <map>

#include "campaign/run_report.hpp"
#include "campaign/shared_memory.hpp"
#include "stalemate/fuzz/campaign.hpp"

namespace stalemate::fuzz {

/// Adds up reports and saves their plans. It takes them in the order of their run numbers, whatever
/// order they come in, so that the result is always that of the first N runs of the shard.
class Tally {
 public:
  Tally(const sim::WorldType& world, const CampaignOptions& options);

  void add(RunReport report);
  /// Also takes the reports that wait for a run which will now never end.
  void finish();
  /// The campaign was to stop on a finding, and has one.
  bool satisfied() const { return options_.stop_on_finding && !result_.findings.empty(); }
  /// Shared with the workers that are forked after this was made.
  const KnownShapes& known() const { return *known_; }
  /// Without the CPU and elapsed times.
  CampaignResult result() const;

 private:
  void count(const RunReport& report);
  void record(const Sighting& sighting, const RunReport& report);

  const sim::WorldType& world_;
  const CampaignOptions& options_;
  std::uint64_t next_run_;
  std::map<std::uint64_t, RunReport> early_;
  Shared<KnownShapes> known_;
  CampaignResult result_;
  double search_cpu_s_ = 0;
};

}  // namespace stalemate::fuzz
