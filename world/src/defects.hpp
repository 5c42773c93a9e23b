#pragma once

#include "stalemate/core/defects.hpp"
#include "stalemate/sim/world_type.hpp"

namespace stalemate::world {

void declare_defects(sim::WorldType& world);

/// The switches that are on in this run. Only for handing to the core as it is built.
core::Defects defects_of(const sim::Stage& stage);

}  // namespace stalemate::world
