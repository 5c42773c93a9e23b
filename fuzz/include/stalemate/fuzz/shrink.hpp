#pragma once

#include <functional>

#include "stalemate/fuzz/symptom.hpp"
#include "stalemate/sim/runner/runner.hpp"
#include "stalemate/sim/world_type.hpp"

namespace stalemate::fuzz {

inline constexpr std::size_t default_shrink_budget = 1'500;

/// Whether a conforming plan still does what the original did.
using StillHolds = std::function<bool(const sim::Plan&)>;

/// The simplest plan that it finds for which `holds` is true, as it must be for `plan`. It asks at
/// most `budget` times, so the answer does not depend on the machine's speed.
sim::Plan shrink(const sim::WorldType& world, sim::Plan plan, const StillHolds& holds,
                 std::size_t budget = default_shrink_budget,
                 const std::function<bool()>& is_done = {});

struct FailingPlan {
  sim::Plan plan;
  Failure failure;
};

struct ShrinkOptions {
  sim::RunOptions run;
  std::size_t budget = default_shrink_budget;
  /// Is told of each smaller plan that still fails, and may end the shrinking there.
  std::function<bool(const sim::Plan&)> is_enough;
};

struct Shrunk {
  FailingPlan best;
  /// Those of the options' defects that it needs.
  std::vector<std::string> defects;
  std::uint64_t runs = 0;
  /// The first edit that crashed, unless crashes were what it was shrinking.
  std::optional<FailingPlan> crash;
  std::vector<std::string> defects_of_crash;
};

/// Shrinks a plan and its defects while it keeps its symptom. Where either of two defects would do,
/// the earlier one is kept. `events` are those of its run, or zero if unknown.
Shrunk shrink_failure(const sim::Runner& runner, FailingPlan failing, EventNumber events,
                      const ShrinkOptions& options);

/// Conforming plans that are one edit simpler, the boldest edits first. Every chain of them ends.
std::vector<sim::Plan> simpler_plans(const sim::WorldType& world, const sim::Plan& plan);

/// Whether a run had this symptom.
bool shows(const sim::RunResult& result, const Symptom& symptom);

}  // namespace stalemate::fuzz
