#pragma once

#include <optional>

#include "stalemate/sim/plan/plan.hpp"
#include "stalemate/sim/world_type.hpp"

namespace stalemate::fuzz {

/// The step without the keys that would have no effect. Empty if it makes no sense in this layout.
std::optional<sim::Step> conforming(const sim::Step& step, const sim::WorldType& world,
                                    const sim::Layout& layout);

/// `plan` in another set-up, without the steps that make no sense there. Empty if the world refuses
/// the set-up.
std::optional<sim::Plan> moved_to(const sim::Value& setup, const sim::Plan& plan,
                                  const sim::WorldType& world);

}  // namespace stalemate::fuzz
