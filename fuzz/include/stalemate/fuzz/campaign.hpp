#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "stalemate/fuzz/campaign_result.hpp"
#include "stalemate/fuzz/search_filter.hpp"
#include "stalemate/fuzz/shrink.hpp"

namespace stalemate::fuzz {

struct CampaignOptions {
  /// Gets findings/, variants/ and inconclusive/.
  std::filesystem::path folder;
  /// The total over all shards. With neither limit, the campaign goes on until it is stopped.
  std::optional<std::uint64_t> runs;
  std::optional<Duration> time;
  std::size_t jobs = 1;
  Shard shard;
  bool stop_on_finding = false;
  std::vector<std::string> defects;
  std::vector<std::string> skipped_invariants;
  bool twin = false;
  /// The determinism of one run in so many is checked; zero means none. The default is a prime, so
  /// that shards share those runs.
  std::uint64_t repeat_every = 101;
  /// Runs, for each finding.
  std::size_t shrink_budget = default_shrink_budget;
  /// Real time for one run, after which its worker is killed.
  Duration hang_limit = sim::default_hang_limit;
  /// One run in so many may be inconclusive; zero means none.
  std::uint64_t allow_inconclusive = 0;
  /// If the world has requests, some run must have one served.
  bool needs_requests = true;

  /// A checkpoint of this same campaign, to go on from. Its time counts against the limit.
  std::optional<CampaignResult> resume;

  // These are optional, and are called in the calling process.
  std::function<void(const CampaignResult&)> on_progress;
  /// Every few seconds, and before the file of each new finding is written.
  std::function<void(const CampaignResult&)> on_checkpoint;
  std::function<void(const Finding&)> on_finding;
  std::function<bool()> should_stop;
};

/// An engine's view of the worker process that it runs in.
class Worker {
 public:
  virtual ~Worker() = default;

  /// Differs between the workers of all shards, replacements included.
  virtual std::uint64_t serial() const = 0;
  /// Whether a worker has died on it, and another has therefore run it again. This is for an engine
  /// that starts each worker on the same plans, and would never get past such a one.
  virtual bool is_suspect(const sim::Plan& plan) const = 0;
  /// Takes the next run number. Empty when the campaign is over.
  virtual std::optional<std::uint64_t> claim() = 0;
  /// Runs a plan as the run last claimed, and reports it, with its failures shrunk.
  /// `options` may listen to the run; the campaign fills in the rest.
  virtual sim::RunResult execute(const sim::Plan& plan, sim::RunOptions options) = 0;
  /// Runs a plan in the same way, for the engine's own information. It is not counted or reported.
  virtual sim::RunResult run_uncounted(const sim::Plan& plan, sim::RunOptions options) = 0;

  /// Leaves a note for the other workers of this shard, under a small number. It may be dropped.
  virtual void post(std::uint64_t key, std::string_view note) = 0;
  /// The same, unless the number has a note already.
  virtual void post_first(std::uint64_t key, std::string_view note) = 0;
  virtual std::optional<std::string> posted(std::uint64_t key) const = 0;
};

/// Claims and executes runs until there are none, and then returns.
using Engine = std::function<void(Worker&)>;

/// The engine for plans that are a pure function of the run number. Its results do not depend on
/// the number of jobs.
Engine numbered_plans(std::function<sim::Plan(std::uint64_t run)> plan_for);

/// Runs `engine` in forked worker processes, and saves each finding as it comes. A worker that
/// dies or hangs is replaced, and its plan becomes a finding if it does the same again. Throws
/// std::runtime_error if a file cannot be written, or if workers keep failing outside any run.
CampaignResult run_campaign(const sim::WorldType& world, const Engine& engine,
                            const CampaignOptions& options);

}  // namespace stalemate::fuzz
