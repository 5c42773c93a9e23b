#pragma once

#include "stalemate/sim/world_type.hpp"

namespace stalemate::world {

/// The core, wired into the simulator.
sim::WorldType control_plane();

}  // namespace stalemate::world
