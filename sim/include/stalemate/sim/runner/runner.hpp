#pragma once

#include <functional>
#include <optional>
#include <string>

#include "stalemate/sim/run.hpp"
#include "stalemate/sim/runner/watchdog.hpp"

namespace stalemate::sim {

inline constexpr Duration default_hang_limit = 60s;

struct RunnerOptions {
  /// Whether runs happen in a child process. Turn it off only in a process that another one watches
  /// over, as a campaign's worker is, for a debugger, and on the real clock.
  bool isolated = true;
  /// Real time for one isolated run, with its checks. Time spent suspended does not count.
  Duration hang_limit = default_hang_limit;
  /// How often a plan must end its process before the plan gets the blame.
  int attempts = 2;
  /// Called at least once for each run, and several times a second during an isolated one.
  std::function<void()> heartbeat;
  /// Called when a run has given its result.
  std::function<void()> on_result;
};

/// How a plan with an outside program in it fared when it was run again.
struct Repeats {
  std::size_t count = 0;
  std::size_t failed = 0;
  /// Each had the trace hash of the first run, and the program never left the simulated clock.
  bool were_alike = true;
};

/// Runs plans for every command. A plan goes in and a result comes out, whatever the plan does: one
/// that crashes or hangs gives a result that is `aborted`, and costs nothing else.
class Runner {
 public:
  explicit Runner(const WorldType& world, RunnerOptions options = {})
      : world_(&world), options_(std::move(options)) {}

  const WorldType& world() const { return *world_; }

  /// `options.trace` is filled in. What the listeners do stays in the run's process, so `collect`
  /// is called there afterwards, and its bytes come back as RunResult::collected.
  RunResult run(const Plan& plan, const RunOptions& options = {},
                const std::function<std::string()>& collect = {});

  /// Runs the plan under `count` seeds, counting up from its own, for as long as `take` returns
  /// true. They share one process, so this costs less than as many calls of run().
  void run_seeds(const Plan& plan, const RunOptions& options, std::uint64_t count,
                 const std::function<bool(std::uint64_t seed, RunResult)>& take);

  /// Starts a run in a child process, and returns a function that waits for its result. That is
  /// nothing if the run crashes or hangs, or if this runner is not isolated.
  std::function<std::optional<RunResult>()> start(const Plan& plan, RunOptions options);

  /// Runs the plan once more and, unless that was just like `first`, several times. `fails` is
  /// asked about each repeat.
  Repeats repeat(const Plan& plan, const RunOptions& options, const RunResult& first,
                 const std::function<bool(const RunResult&)>& fails);

  /// For edits of the plans that this one has run. They take about as long, so it gives up sooner.
  Runner for_trials() const;

 private:
  struct Batch;

  RunResult run_here(const Batch& batch, std::uint64_t number) const;
  void run_batch(const Batch& batch);
  std::optional<Death> run_in_child(const Batch& batch, std::uint64_t first,
                                    const std::function<bool(RunResult)>& take);
  std::optional<Death> take_results(ChildProcess& child, std::uint64_t count, Trace* trace,
                                    const std::function<bool(RunResult)>& take);

  const WorldType* world_;
  RunnerOptions options_;
  Duration slowest_run_{};
};

}  // namespace stalemate::sim
