#pragma once

#include "stalemate/fuzz/aim.hpp"
#include "stalemate/sim/plan/plan.hpp"

/// Plans made from a world's declarations alone. Each function is pure and returns a conforming
/// plan. They throw InputError only if the world draws a set-up that it then refuses.
namespace stalemate::fuzz {

sim::Plan draw_plan(const sim::WorldType& world, std::uint64_t seed, const Aim& aim = {});

}  // namespace stalemate::fuzz
