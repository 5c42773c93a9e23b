#pragma once

#include <memory>
#include <string>

#include "stalemate/sim/world_type.hpp"

namespace stalemate::sim {

/// A message that is no later than this makes no call time out.
inline constexpr Duration longest_harmless_delay = 100ms;

/// The key `times`, which limits how often a fault strikes.
Param times_param();
/// A `process` that is only watched. It may be the user, or one that never fails as a whole.
Param observed_process_param(std::string doc);

void declare_script_verbs(WorldType& world);
void declare_process_faults(WorldType& world);
void declare_network_faults(WorldType& world);
void declare_call_faults(WorldType& world);
void declare_calls_table(WorldType& world);

/// A required `process`, among those that faults can stop and that have what `noun` says.
Param process_with(std::string noun, bool (*has_it)(const ProcessInfo&));

/// Tells of each use of a file or a rare path in this run that no campaign could aim a fault at.
void remark_on_undeclared(const WorldType& world, Stage& stage);

}  // namespace stalemate::sim
