#pragma once

// A public header: what it gives keeps working in later releases.
//
// All that declares a world: its processes, verbs, tables, invariants, probes, defects and settle
// bound. Start from sim::WorldType. Link stalemate::sim.
#include "stalemate/ports.hpp"                // IWYU pragma: export
#include "stalemate/sim/call_filter.hpp"      // IWYU pragma: export
#include "stalemate/sim/fault.hpp"            // IWYU pragma: export
#include "stalemate/sim/history/history.hpp"  // IWYU pragma: export
#include "stalemate/sim/history/models.hpp"   // IWYU pragma: export
#include "stalemate/sim/optional_faults.hpp"  // IWYU pragma: export
#include "stalemate/sim/possible_values.hpp"  // IWYU pragma: export
#include "stalemate/sim/random.hpp"           // IWYU pragma: export
#include "stalemate/sim/recovery.hpp"         // IWYU pragma: export
#include "stalemate/sim/stage.hpp"            // IWYU pragma: export
#include "stalemate/sim/world_type.hpp"       // IWYU pragma: export
