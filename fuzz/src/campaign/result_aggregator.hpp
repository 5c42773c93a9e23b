#pragma once

#include <map>

#include "campaign/run_report.hpp"
#include "campaign/shared_memory.hpp"
#include "stalemate/fuzz/campaign.hpp"

namespace stalemate::fuzz {

/// Adds up reports and saves their plans. It takes them in the order of their run numbers, whatever
/// order they come in, so that the result is always that of the first N runs of the shard. A
/// checkpoint therefore needs no more than the result.
class ResultAggregator {
 public:
  ResultAggregator(const sim::WorldType& world, const CampaignOptions& options);

  void add(RunReport report);
  void checkpoint() const;
  /// The campaign was to stop on a finding, and has one.
  bool satisfied() const { return options_.stop_on_finding && !result_.findings.empty(); }
  std::uint64_t runs() const { return result_.runs; }
  /// Both this and the result count the time before a resumption.
  double elapsed_s() const;
  /// Shared with the workers that are forked after this was made.
  const KnownShapes& known() const { return *known_; }
  /// As of a campaign that is under way.
  CampaignResult result() const;

 private:
  void restore(const CampaignResult& earlier);
  void count(const RunReport& report);
  void record(const FailureReport& failed, const RunReport& report);
  CoverageSample sample() const;

  const sim::WorldType& world_;
  const CampaignOptions& options_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double cpu_s_at_start_;
  double search_cpu_s_at_start_ = 0;
  std::map<std::uint64_t, RunReport> early_;
  Shared<KnownShapes> known_;
  /// Its CPU and elapsed times are those at the start. Its counts follow the world's declarations.
  CampaignResult result_;
};

}  // namespace stalemate::fuzz
