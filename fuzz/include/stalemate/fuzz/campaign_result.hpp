#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "stalemate/fuzz/symptom.hpp"

namespace stalemate::fuzz {

inline constexpr std::size_t inconclusive_plans_kept = 5;
inline constexpr std::uint64_t most_shards = 100'000;

/// Takes the run numbers equal to `index` modulo `count`.
struct Shard {
  std::uint64_t index = 0;
  std::uint64_t count = 1;
};

struct SavedScenario {
  std::filesystem::path file;
  std::string text;
};

/// One symptom, with the shrunk plan of the lowest-numbered run that showed it.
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
  /// Shrunk plans that fail in the same way and have other shapes. If one still fails when the
  /// finding is fixed, there was a second cause.
  std::vector<SavedScenario> variants;

  /// Its own, and then its variants.
  std::vector<SavedScenario> scenarios() const;
  /// A violation, or inconclusive if the program itself failed.
  sim::Outcome outcome() const;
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
  /// The runs in which an invariant had something to check.
  std::uint64_t judged = 0;
  /// The runs in which a request was served. Empty if there was none to make.
  std::optional<std::uint64_t> served;
  /// The runs whose plan had a fault.
  std::uint64_t with_faults = 0;
  /// The runs that proved nothing, and gave no finding.
  std::uint64_t inconclusive = 0;
  /// One run in so many may be inconclusive; zero means none.
  std::uint64_t allow_inconclusive = 0;
  /// The runs that the fault-free twin applied to, and those whose determinism was checked.
  std::uint64_t twin_compared = 0;
  std::uint64_t repeated = 0;
  /// The plans of the first few inconclusive runs.
  std::vector<SavedScenario> inconclusive_scenarios;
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
  /// The sum of the counted runs, if an outside program took part.
  std::optional<sim::ProgramRun> program;
  /// Those of all runs, such as that a webhook was not called.
  std::set<std::string> remarks;

  void add(const sim::ProgramRun& run) { (program ? *program : program.emplace()).add(run); }

  /// Why it is no pass even with no finding, a sentence each.
  std::vector<std::string> inconclusive_reasons() const;
  sim::Outcome outcome() const;

  double mean_steps() const;
  /// The runs in which the twin raised one.
  std::uint64_t twin_alarms() const;
  /// For `explore`.
  std::uint64_t points_tried() const { return runs == 0 ? 0 : runs - 1; }
};

/// The names whose count is zero.
std::vector<std::string> never_counted(const std::vector<Count>& counts);

}  // namespace stalemate::fuzz
