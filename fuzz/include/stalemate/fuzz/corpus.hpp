#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "stalemate/sim/plan/plan.hpp"
#include "stalemate/sim/runner/runner.hpp"

/// A corpus is a folder of scenario files. Those that this code writes are named by a hash.
namespace stalemate::fuzz {

using Warn = std::function<void(const std::string& warning)>;

struct CorpusEntry {
  std::filesystem::path file;
  /// Without its expectations.
  sim::Plan plan;
};

/// The scenario files below `folder`, and libFuzzer's, in sorted order. A damaged one is skipped,
/// and `warn` is told. Throws InputError if the folder cannot be read.
std::vector<CorpusEntry> read_corpus(const sim::WorldType& world,
                                     const std::filesystem::path& folder, const Warn& warn);

void add_to_corpus(const std::filesystem::path& folder, const std::vector<sim::Plan>& plans);

struct Minimised {
  std::size_t entries_before = 0;
  std::size_t entries = 0;
  std::size_t steps = 0;
  /// Edges of instrumented code, probes, premises and faults. None is lost.
  std::size_t features = 0;
  /// The gravest of its entries'. One that cannot be read is inconclusive. Those that do not pass
  /// are kept as they are.
  sim::Outcome outcome = sim::Outcome::pass;
};

/// First each entry is measured. Then plans are chosen and shrunk until all features are covered.
struct MinimiseProgress {
  std::size_t entries = 0;
  std::size_t measured = 0;
  /// Those of the entries that have been measured.
  std::size_t features = 0;
  std::size_t covered = 0;
  std::size_t kept = 0;
};

/// Puts into `target` few and short plans that reach all that those in `sources` and in `target`
/// reach. Only then does it remove the entries of `target` that are no longer needed, and only
/// those named by a hash that are in no other source. Throws InputError if there is no entry at
/// all.
Minimised minimise_corpus(sim::Runner& runner, const std::vector<std::filesystem::path>& sources,
                          const std::filesystem::path& target, const Warn& warn,
                          const std::function<void(const MinimiseProgress&)>& on_progress = {});

}  // namespace stalemate::fuzz
