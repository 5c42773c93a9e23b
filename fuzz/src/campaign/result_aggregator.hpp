#pragma once

#include <map>

#include "campaign/known_shapes.hpp"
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
  double elapsed_s() const { return result_.elapsed_s; }
  void add_time(Duration passed) { result_.elapsed_s += to_seconds(passed); }
  /// Shared with the workers that are forked after this was made.
  const KnownShapes& known() const { return *known_; }
  /// As of a campaign that is under way.
  CampaignResult result() const;

 private:
  void restore(const CampaignResult& earlier);
  void count(const RunReport& report);
  void record(const FailureReport& failed, const RunReport& report);
  SavedScenario save(const std::filesystem::path& folder, const RunReport& report,
                     const std::string& text) const;
  CoverageSample sample() const;

  const sim::WorldType& world_;
  const CampaignOptions& options_;
  double cpu_s_at_start_;
  double search_cpu_s_at_start_ = 0;
  std::map<std::uint64_t, RunReport> early_;
  Shared<KnownShapes> known_;
  /// Its CPU time is that at the start. Its counts follow the world's declarations.
  CampaignResult result_;
};

}  // namespace stalemate::fuzz
