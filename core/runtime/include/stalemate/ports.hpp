#pragma once

// A public header: what it gives keeps working in later releases.
//
// All that a controller needs to reach the outside, in any of three styles: coroutines, blocking
// calls or callbacks. It knows nothing of the simulator. Link stalemate::runtime.
#include "stalemate/runtime/backoff.hpp"    // IWYU pragma: export
#include "stalemate/runtime/blocking.hpp"   // IWYU pragma: export
#include "stalemate/runtime/callbacks.hpp"  // IWYU pragma: export
#include "stalemate/runtime/process.hpp"    // IWYU pragma: export
#include "stalemate/runtime/signal.hpp"     // IWYU pragma: export
