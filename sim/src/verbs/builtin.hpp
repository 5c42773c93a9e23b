#pragma once

#include <memory>

#include "stalemate/sim/world_type.hpp"

namespace stalemate::sim {

void declare_script_verbs(WorldType& world);
void declare_process_faults(WorldType& world);
void declare_network_faults(WorldType& world);
void declare_call_faults(WorldType& world);
void declare_calls_table(WorldType& world);

}  // namespace stalemate::sim
