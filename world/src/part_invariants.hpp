#pragma once

#include <cstdint>

#include "stalemate/sim/world_type.hpp"

namespace stalemate::world {

enum class Topic : std::uint8_t { any, objects, statefulsets, balancers, catalog, workloads };

/// Adds the invariants that have nothing to check without that part, or for `any`, all the others.
/// They come first in the world, in one order, whichever part was added first.
void add_invariants_of(Topic topic, sim::WorldType& world);

}  // namespace stalemate::world
