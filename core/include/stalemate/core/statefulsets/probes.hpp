#pragma once

#include "stalemate/runtime/probe_group.hpp"

/// The states of the StatefulSet controller that a campaign must reach.
namespace stalemate::core::probe {

inline ProbeGroup statefulsets;

inline const Probe& revision_hash_collision = statefulsets.declare(
    "revision-hash-collision", "A revision's name was held by something else.");
inline const Probe& revision_found_behind_stale_cache = statefulsets.declare(
    "revision-found-behind-stale-cache", "A revision that the cache lacked already existed.");
inline const Probe& revision_rolled_back =
    statefulsets.declare("revision-rolled-back", "An old revision became the newest again.");
inline const Probe& history_trimmed =
    statefulsets.declare("history-trimmed", "A revision beyond the history limit was deleted.");
inline const Probe& orphan_adopted =
    statefulsets.declare("orphan-adopted", "A set adopted a pod or a revision.");
inline const Probe& stale_owner_noticed = statefulsets.declare(
    "stale-owner-noticed", "A live read showed that the cached set had been deleted.");
inline const Probe& pod_replaced =
    statefulsets.declare("pod-replaced", "A rolling update deleted a pod.");
inline const Probe& pod_relabelled =
    statefulsets.declare("pod-relabelled", "A pod named a revision that was gone.");
inline const Probe& pod_name_taken =
    statefulsets.declare("pod-name-taken", "A set waited for a stranger that held a pod's name.");
inline const Probe& pod_held_by_partition = statefulsets.declare(
    "pod-held-by-partition", "A pod below the partition was made from the old template.");
inline const Probe& scaled_down = statefulsets.declare("scaled-down", "A set had a pod too many.");

}  // namespace stalemate::core::probe
