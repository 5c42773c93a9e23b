#pragma once

#include "campaign/plan_executor.hpp"
#include "stalemate/sim/runner/child_process.hpp"
#include "stalemate/sim/runner/watchdog.hpp"

namespace stalemate::fuzz {

/// The parent's hold on one forked worker. Destroying it kills the worker.
class WorkerProcess {
 public:
  WorkerProcess(const sim::WorldType& world, const Engine& engine, const CampaignOptions& options,
                const WorkerContext& context);

  const sim::ChildProcess& process() const { return process_; }
  /// The runs that have finished since the last call.
  std::vector<RunReport> collect();
  /// Kills the worker once these calls add up to the hang limit with no new run begun.
  void watch_for_hang(Duration passed);

  // The rest are for a worker that has ended.
  /// Empty if it ended since its work was done.
  std::optional<sim::Death> death() const;
  std::optional<LostRun> lost_run() const;
  /// Empty if it was between runs.
  std::string_view running_plan() const { return state_->plan(); }
  bool has_reported() const { return last_reported_.has_value(); }

 private:
  Shared<WorkerState> state_;
  sim::Watchdog watchdog_;
  std::uint64_t heartbeats_seen_ = 0;
  std::optional<std::uint64_t> last_reported_;
  sim::ChildProcess process_;
};

}  // namespace stalemate::fuzz
