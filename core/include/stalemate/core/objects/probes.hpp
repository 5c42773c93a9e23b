#pragma once

#include "stalemate/runtime/probe_group.hpp"

/// The states of the object store and its controllers that a campaign must reach.
namespace stalemate::core::probe {

inline ProbeGroup objects;

inline const Probe& write_raced =
    objects.declare("write-raced", "A write lost a compare-and-swap, and was decided again.");
inline const Probe& watch_expired =
    objects.declare("watch-expired", "A watch asked for a version that the server had forgotten.");
inline const Probe& relist =
    objects.declare("relist", "An informer listed again after a broken watch.");
inline const Probe& relist_met_lagging_server = objects.declare(
    "relist-met-lagging-server", "A relist reached a server that was behind the cache.");
inline const Probe& relist_found_deletion =
    objects.declare("relist-found-deletion", "A relist showed that an object had gone unseen.");
inline const Probe& relist_found_recreation = objects.declare(
    "relist-found-recreation", "A relist showed another object under a cached name.");
inline const Probe& sync_retried =
    objects.declare("sync-retried", "A failed sync was queued again.");
inline const Probe& dependent_collected = objects.declare(
    "dependent-collected", "The collector deleted an object whose owners were gone.");
inline const Probe& dependent_orphaned =
    objects.declare("dependent-orphaned", "The collector released a dependent on request.");
inline const Probe& kept_for_second_owner =
    objects.declare("kept-for-second-owner", "A dependent outlived one of its owners.");
inline const Probe& foreground_deletion_waited =
    objects.declare("foreground-deletion-waited", "An owner waited for a dependent.");
inline const Probe& namespace_waited =
    objects.declare("namespace-waited", "A namespace waited for an object that was being deleted.");
inline const Probe& namespace_emptied =
    objects.declare("namespace-emptied", "A deleted namespace was found empty, and let go.");

}  // namespace stalemate::core::probe
