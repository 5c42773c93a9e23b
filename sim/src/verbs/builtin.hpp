#pragma once

#include <memory>

#include "stalemate/sim/world_type.hpp"

namespace stalemate::sim {

/// A message that is no later than this makes no call time out.
inline constexpr Duration longest_harmless_delay = 100ms;

/// A `process` that is only watched. It may be the user, or one that never fails as a whole.
Param observed_process_param(std::string doc);

void declare_script_verbs(WorldType& world);
void declare_process_faults(WorldType& world);
void declare_network_faults(WorldType& world);
void declare_call_faults(WorldType& world);
void declare_calls_table(WorldType& world);

}  // namespace stalemate::sim
