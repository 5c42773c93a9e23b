#pragma once

#include <vector>

#include "stalemate/sim/plan/plan.hpp"
#include "stalemate/sim/world_type.hpp"

/// Edits that make a plan simpler, the boldest first. Their results may not conform.
namespace stalemate::fuzz {

/// `value` with one key or item less, or with one simpler value, at any depth.
std::vector<sim::Value> simpler_values(const sim::Value& value, const sim::Param& param,
                                       const sim::Context& context);

/// `plan` with one name replaced in every step. Steps that must meet on a name would fall apart if
/// they were edited one at a time.
std::vector<sim::Plan> renamings(const sim::Plan& plan, const sim::WorldType& world);

/// `plan` with one key taken out of every step that has it, for the same reason.
std::vector<sim::Plan> plans_without_a_key(const sim::Plan& plan);

}  // namespace stalemate::fuzz
