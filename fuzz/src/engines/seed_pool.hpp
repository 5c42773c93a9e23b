#pragma once

#include <array>
#include <optional>
#include <unordered_map>

#include "observe/edges.hpp"
#include "observe/features.hpp"
#include "stalemate/sim/random.hpp"

namespace stalemate::fuzz {

/// What a run that passed has to tell the seed pool.
struct Lesson {
  std::vector<Feature> features;
  /// What the run cost.
  std::uint64_t events = 0;
  /// A Parent in its wire form. Empty if no pool would keep it.
  std::string parent;
};

STALEMATE_WIRE(Lesson, features, events, parent)

/// Lessons that passed, listed by the features that they showed, to make further plans from. What
/// it holds depends only on the calls to learn() and draw(), and on their order.
class SeedPool {
 public:
  struct Entry {
    /// The number of the lesson that has its plan.
    std::optional<std::uint64_t> lesson;
    Site site;
    std::uint64_t events = 0;
  };

  /// Drops the features that this pool has no more use for. Says whether it might keep the run for
  /// one of the rest. Both answers stay right, whatever it learns before this run's lesson.
  bool sift(Lesson& lesson, std::uint64_t run) const;
  void learn(const Lesson& lesson, std::uint64_t number, std::uint64_t run);

  /// The rarer a feature, the likelier a plan that has it. Empty if the pool is.
  Entry pick(sim::Random& random) const;
  /// The same, and it makes that feature less likely from now on.
  Entry draw(sim::Random& random);

  const EdgeSet& edges() const { return edges_; }

 private:
  struct Tally {
    Feature::Sort sort = Feature::Sort::edge;
    /// Those that showed it.
    std::uint32_t runs = 0;
    /// The events of the runs that showed it or were drawn for it. So a feature of slow runs gets
    /// as much time as another, and not as many runs.
    std::uint64_t events_spent = 0;
    /// An even sample of those runs, or the cheapest. It is empty once the feature is common.
    std::vector<Entry> entries;
    /// In its sort's list.
    std::size_t place = 0;
  };

  Tally* pick_tally(sim::Random& random) const;
  void retire(Tally& tally);

  std::unordered_map<std::uint64_t, Tally> tallies_;
  /// By sort: those that have entries.
  std::array<std::vector<Tally*>, Feature::sorts> rare_;
  EdgeSet edges_;
};

}  // namespace stalemate::fuzz
