#pragma once

// A public header: what it gives keeps working in later releases.
//
// The pieces of the built-in world, for a world of your own. Each brings its processes, verbs,
// faults, tables, invariants and settle bound. Link stalemate::world.
#include "stalemate/controller.hpp"           // IWYU pragma: export
#include "stalemate/world.hpp"                // IWYU pragma: export
#include "stalemate/world/catalog.hpp"        // IWYU pragma: export
#include "stalemate/world/cloud.hpp"          // IWYU pragma: export
#include "stalemate/world/ledger_part.hpp"    // IWYU pragma: export
#include "stalemate/world/object_client.hpp"  // IWYU pragma: export
#include "stalemate/world/objects.hpp"        // IWYU pragma: export
