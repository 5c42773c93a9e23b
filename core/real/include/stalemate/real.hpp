#pragma once

// A public header: what it gives keeps working in later releases.
//
// The ports on the real clock, and an object store to run a controller against. Link
// stalemate::live.
#include "stalemate/live/object_store.hpp"  // IWYU pragma: export
#include "stalemate/live/real_runtime.hpp"  // IWYU pragma: export
