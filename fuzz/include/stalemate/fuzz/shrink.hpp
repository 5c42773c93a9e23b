#pragma once

#include <functional>

#include "stalemate/fuzz/symptom.hpp"
#include "stalemate/sim/world_type.hpp"

namespace stalemate::fuzz {

inline constexpr std::size_t default_shrink_budget = 1'500;

/// Whether a conforming plan still does what the original did.
using StillHolds = std::function<bool(const sim::Plan&)>;

/// The simplest plan that it finds for which `holds` is true, as it must be for `plan`. It asks at
/// most `budget` times, so the answer does not depend on the machine's speed.
sim::Plan shrink(const sim::WorldType& world, sim::Plan plan, const StillHolds& holds,
                 std::size_t budget = default_shrink_budget);

/// Conforming plans that are one edit simpler, the boldest edits first. Every chain of them ends.
std::vector<sim::Plan> simpler_plans(const sim::WorldType& world, const sim::Plan& plan);

/// Whether a run had this symptom.
bool shows(const sim::RunResult& result, const Symptom& symptom);

}  // namespace stalemate::fuzz
