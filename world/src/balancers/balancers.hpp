#pragma once

#include "objects/registry.hpp"
#include "stalemate/records/balancers.hpp"

namespace stalemate::world {

inline constexpr const char* balancers_subsystem = "load-balancers";

void declare_service_verbs(sim::WorldType& world);

}  // namespace stalemate::world
