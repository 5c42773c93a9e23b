#pragma once

#include "objects/registry.hpp"
#include "stalemate/records/statefulsets.hpp"

namespace stalemate::world {

inline constexpr const char* statefulsets_subsystem = "statefulsets";

void declare_statefulset_verbs(sim::WorldType& world);

}  // namespace stalemate::world
