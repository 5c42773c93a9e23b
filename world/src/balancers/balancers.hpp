#pragma once

#include "objects/registry.hpp"
#include "stalemate/core/defects.hpp"
#include "stalemate/records/balancers.hpp"

namespace stalemate::world {

inline constexpr const char* balancers_subsystem = "load-balancers";

core::Defects balancer_defects(const Stage& stage);
/// The cloud must have been added.
void add_balancer_checks(sim::WorldType& world);
void declare_service_verbs(sim::WorldType& world);

}  // namespace stalemate::world
