#include <algorithm>
#include <set>
#include <unordered_set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "corpus/entry_files.hpp"
#include "observe/edges.hpp"
#include "stalemate/fuzz/corpus.hpp"
#include "stalemate/fuzz/shrink.hpp"
#include "stalemate/fuzz/storage/outputs.hpp"
#include "stalemate/runtime/hash.hpp"
#include "stalemate/sim/runner/wire.hpp"

namespace stalemate::fuzz {
namespace {

namespace fs = std::filesystem;

/// Sorted.
using Features = std::vector<std::uint64_t>;

constexpr std::size_t shrink_budget = 400;
constexpr std::size_t most_probes_named = 4;

struct Coverage {
  Features features;
  std::vector<const Probe*> probes;
  sim::Outcome outcome = sim::Outcome::pass;

  bool failed() const { return outcome != sim::Outcome::pass; }
};

Coverage coverage_of(sim::Runner& runner, const sim::Plan& plan) {
  Coverage reach;
  clear_edge_counters();
  const sim::RunResult result =
      runner.run(plan, {}, [] { return sim::to_wire(EdgeSet().others_run()); });
  if (!result.aborted) {
    const auto edges = sim::from_wire<std::vector<Edge>>(result.collected);
    reach.features.assign(edges.begin(), edges.end());
  }
  for (const Probe* probe : result.probes) reach.features.push_back(hash_text(probe->name));
  for (const std::size_t invariant : result.premises_held) {
    reach.features.push_back(hash_text(runner.world().invariants[invariant].name));
  }
  for (const std::size_t step : result.faults_in_effect) {
    reach.features.push_back(hash_text(plan.steps[step].verb->name));
  }
  // `run` calls such a plan inconclusive, so a corpus is better without it.
  if (!result.requests.empty() && !result.served) reach.features.clear();
  std::ranges::sort(reach.features);
  reach.features.erase(std::unique(reach.features.begin(), reach.features.end()),
                       reach.features.end());
  reach.probes = result.probes;
  reach.outcome = result.outcome();
  return reach;
}

/// Chooses plans greedily, each for the most that it adds to those before it.
class Cover {
 public:
  explicit Cover(fs::path target) : target_(std::move(target)) {}

  void offer(sim::Plan plan, Features features) {
    known_.insert(features.begin(), features.end());
    candidates_.push_back({std::move(plan), std::move(features)});
  }

  void keep(const fs::path& file, const sim::Plan& plan, const Coverage& reach) {
    if (!kept_.insert(fs::weakly_canonical(file)).second) return;
    steps_ += plan.steps.size();
    if (reach.failed()) return;
    known_.insert(reach.features.begin(), reach.features.end());
    covered_.insert(reach.features.begin(), reach.features.end());
  }

  void choose(sim::Runner runner, const std::function<void()>& after_each) {
    while (const Candidate* best = best_candidate()) {
      const Features needed = best->adds;
      const auto holds = [&](const sim::Plan& plan) {
        const Coverage reach = coverage_of(runner, plan);
        return !reach.failed() && std::ranges::includes(reach.features, needed);
      };
      const sim::Plan shrunk = shrink(runner.world(), best->plan, holds, shrink_budget);
      const Coverage reach = coverage_of(runner, shrunk);
      keep(write_entry(target_, shrunk, describe(reach)), shrunk, reach);
      // Code with a cache, say, may not take the same edges twice. The loop must end even so.
      covered_.insert(needed.begin(), needed.end());
      after_each();
    }
  }

  bool keeps(const fs::path& file) const { return kept_.contains(fs::weakly_canonical(file)); }
  MinimiseProgress progress(std::size_t entries, std::size_t measured) const {
    return {entries, measured, known_.size(), covered_.size(), kept_.size()};
  }
  Minimised totals() const {
    return {.entries = kept_.size(), .steps = steps_, .features = covered_.size()};
  }

 private:
  struct Candidate {
    sim::Plan plan;
    Features adds;
  };

  const Candidate* best_candidate() {
    for (Candidate& candidate : candidates_) {
      std::erase_if(candidate.adds, [this](std::uint64_t each) { return covered_.contains(each); });
    }
    std::erase_if(candidates_, [](const Candidate& candidate) { return candidate.adds.empty(); });
    if (candidates_.empty()) return nullptr;
    return &*std::ranges::max_element(candidates_, {}, [](const Candidate& candidate) {
      return std::pair(candidate.adds.size(), -std::ssize(candidate.plan.steps));
    });
  }

  std::string describe(const Coverage& reach) const {
    std::vector<std::string_view> names;
    for (const Probe* probe : reach.probes) {
      const bool is_new = !covered_.contains(hash_text(probe->name));
      if (is_new && names.size() < most_probes_named) names.push_back(probe->name);
    }
    return names.empty() ? "" : fmt::format("Reaches {}.", fmt::join(names, ", "));
  }

  fs::path target_;
  std::vector<Candidate> candidates_;
  std::unordered_set<std::uint64_t> known_;
  std::unordered_set<std::uint64_t> covered_;
  std::set<fs::path> kept_;
  std::size_t steps_ = 0;
};

}  // namespace

Minimised minimise_corpus(sim::Runner& runner, const std::vector<fs::path>& sources,
                          const fs::path& target, const Warn& warn,
                          const std::function<void(const MinimiseProgress&)>& on_progress) {
  sim::Outcome outcome = sim::Outcome::pass;
  const auto read = [&](const fs::path& folder) {
    return read_corpus(runner.world(), folder, [&](const std::string& warning) {
      outcome = sim::Outcome::inconclusive;
      warn(warning);
    });
  };
  const FolderLock lock(make_output_folder(target), 0s);
  std::vector<CorpusEntry> entries = read(target);
  const std::size_t own = entries.size();
  // A link, or a folder within the target, can make one file an entry of both.
  std::set<fs::path> inputs;
  for (const fs::path& source : sources) {
    if (fs::equivalent(source, target)) continue;
    for (CorpusEntry& entry : read(source)) {
      inputs.insert(fs::canonical(entry.file));
      entries.push_back(std::move(entry));
    }
  }
  if (entries.empty()) throw sim::InputError("there is no scenario in these folders to minimise");

  Cover cover(target);
  const auto report = [&](std::size_t measured) {
    if (on_progress) on_progress(cover.progress(entries.size(), measured));
  };
  for (std::size_t index = 0; index < entries.size(); ++index) {
    report(index);
    const auto& [file, plan] = entries[index];
    Coverage reach = coverage_of(runner, plan);
    outcome = std::min(outcome, reach.outcome);
    if (reach.failed()) {
      warn(fmt::format("{} does not pass, and is kept as it is", file.string()));
      cover.keep(index < own ? file : write_entry(target, plan), plan, reach);
    } else if (index < own && (!is_generated(file, plan) || inputs.contains(fs::canonical(file)))) {
      cover.keep(file, plan, reach);
    } else {
      cover.offer(plan, std::move(reach.features));
    }
  }
  report(entries.size());
  cover.choose(runner.for_trials(), [&] { report(entries.size()); });
  for (const CorpusEntry& entry : std::span(entries).first(own)) {
    if (!cover.keeps(entry.file)) fs::remove(entry.file);
  }

  Minimised totals = cover.totals();
  totals.entries_before = entries.size();
  totals.outcome = outcome;
  return totals;
}

}  // namespace stalemate::fuzz
