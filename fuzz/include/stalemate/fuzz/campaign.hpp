#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "stalemate/fuzz/search_filter.hpp"
#include "stalemate/fuzz/shrink.hpp"

namespace stalemate::fuzz {

inline constexpr std::uint64_t most_shards = 100'000;

/// Takes the run numbers equal to `index` modulo `count`.
struct Shard {
  std::uint64_t index = 0;
  std::uint64_t count = 1;
};

/// One cause, with the shrunk plan of the lowest-numbered run that showed it.
struct Finding {
  std::string id;
  Failure failure;
  std::uint64_t count = 0;
  std::uint64_t first_run = 0;
  /// Spent on searching, and not on shrinking, up to the end of that run.
  double first_cpu_s = 0;
  std::size_t steps = 0;
  std::size_t steps_before_shrinking = 0;
  std::filesystem::path file;
  std::string scenario_text;
  /// Shrunk plans that fail in the same way through other requests. If one still fails when the
  /// finding is fixed, there was a second cause.
  std::vector<std::filesystem::path> variants;
};

/// In how many runs something happened.
struct Count {
  std::string name;
  std::uint64_t runs = 0;
};

/// How far a campaign had come at one moment.
struct CoverageSample {
  double elapsed_s = 0;
  std::uint64_t runs = 0;
  std::size_t probes = 0;
  std::size_t findings = 0;
};

struct CampaignResult {
  std::uint64_t runs = 0;
  std::uint64_t events = 0;
  std::uint64_t steps = 0;
  double simulated_s = 0;
  /// Of all processes, shrinking included.
  double cpu_s = 0;
  /// Of the runs that were counted, without shrinking.
  double search_cpu_s = 0;
  double elapsed_s = 0;
  std::uint64_t inconclusive = 0;
  /// The runs that the fault-free twin applied to, and those whose determinism was checked.
  std::uint64_t twin_compared = 0;
  std::uint64_t repeated = 0;
  /// The plans of the first few inconclusive runs.
  std::vector<std::filesystem::path> inconclusive_files;
  /// Each has an entry for all that the world declares, but for skipped invariants.
  std::vector<Count> probes;
  std::vector<Count> premises;
  std::vector<Count> faults;
  /// In order of time: a sample for each gain in probes or findings, and one for the end.
  std::vector<CoverageSample> coverage;
  /// In the order found.
  std::vector<Finding> findings;
  /// It has not reached its limit: `should_stop` ended it, or it is still under way.
  bool interrupted = false;
  bool stopped_on_finding = false;

  /// A violation; else inconclusive, if the program failed or too few runs proved anything.
  sim::Outcome outcome() const;
};

/// The names whose count is zero.
std::vector<std::string> never_counted(const std::vector<Count>& counts);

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
  Duration hang_limit = 60s;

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
  /// For an engine that starts each worker on the same plans, and would never get past such a one.
  virtual bool has_killed_a_worker(const sim::Plan& plan) const = 0;
  /// Takes the next run number. Empty when the campaign is over.
  virtual std::optional<std::uint64_t> claim() = 0;
  /// Runs a plan as the run last claimed, and reports it, with its failures shrunk.
  /// `options` may listen to the run; the campaign fills in the rest.
  virtual sim::RunResult execute(const sim::Plan& plan, sim::RunOptions options) = 0;
  /// Runs a plan in the same way, for the engine's own information. It is not counted or reported.
  virtual sim::RunResult run_uncounted(const sim::Plan& plan, sim::RunOptions options) = 0;

  /// Leaves a note for the other workers of this shard, under a small number. It may be dropped.
  virtual void post(std::uint64_t key, std::string_view note) = 0;
  virtual std::optional<std::string_view> posted(std::uint64_t key) const = 0;
};

/// Claims and executes runs until there are none, and then returns.
using Engine = std::function<void(Worker&)>;

/// The engine for plans that are a pure function of the run number. Its results do not depend on
/// the number of jobs.
Engine numbered_plans(std::function<sim::Plan(std::uint64_t run)> plan_for);

/// Runs `engine` in forked worker processes, and saves each finding as it comes. A worker that
/// crashes or hangs in a run becomes a finding, and is replaced. Throws std::runtime_error if a
/// file cannot be written, or if a worker fails outside any run.
CampaignResult run_campaign(const sim::WorldType& world, const Engine& engine,
                            const CampaignOptions& options);

}  // namespace stalemate::fuzz
