#pragma once

#include <map>
#include <set>

#include "observe/observation.hpp"
#include "stalemate/sim/world_type.hpp"

namespace stalemate::fuzz {

/// Collects edits to a parent's plan, and makes them all at the end. So a step's index means the
/// same throughout, here and in the observation.
class PlanEditor {
 public:
  /// Before a step, or in the gap that split_at() has made in it.
  struct Place {
    std::size_t step = 0;
    bool in_gap = false;

    auto operator<=>(const Place&) const = default;
  };

  /// `wait` is null if the search may add no such step.
  PlanEditor(const sim::WorldType& world, const sim::Layout& layout, const Parent& parent,
             const sim::Verb* wait)
      : world_(world),
        layout_(layout),
        parent_(parent),
        wait_(wait),
        end_(parent.plan.steps.size()) {}

  /// The place where the parent's run was at this time. A `wait` or a `settle` that was under way
  /// is split there. Call it at most once.
  Place split_at(Instant time);

  /// Those that do not conform are left out.
  void add(Place place, const sim::Step& step);
  void add_wait(Place place, Duration duration);
  void replace(std::size_t index, const sim::Step& step);
  void remove(std::size_t index) { removed_.insert(index); }
  /// Removes this step and all later ones.
  void cut_from(std::size_t index) { end_ = std::min(end_, index); }

  sim::Plan finish() &&;

 private:
  void end_faults_as_settle_would(std::size_t settle);
  const sim::Step& step_at(std::size_t index) const;

  const sim::WorldType& world_;
  const sim::Layout& layout_;
  const Parent& parent_;
  const sim::Verb* wait_;
  std::size_t end_;
  /// The part of a step that comes before its gap.
  std::optional<std::pair<std::size_t, sim::Step>> before_gap_;
  std::multimap<Place, sim::Step> added_;
  std::map<std::size_t, sim::Step> replaced_;
  std::set<std::size_t> removed_;
};

}  // namespace stalemate::fuzz
