#pragma once

#include "stalemate/runtime/time.hpp"

// The periods of the catalog's slow repairs. How long a cluster takes to come to rest follows.
namespace stalemate::core {

/// Between the leader's passes over all members.
inline constexpr Duration reconcile_interval = 60s;

/// An agent's full syncs are this far apart, plus up to as much again at random.
inline constexpr Duration full_sync_interval = 60s;

/// How long a watcher's blocking query waits.
inline constexpr Duration watch_wait = 60s;
/// A failed check removes its service no sooner than this, whatever it asks for.
inline constexpr Duration least_deregister_after = 60s;

}  // namespace stalemate::core
