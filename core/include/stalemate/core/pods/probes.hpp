#pragma once

#include "stalemate/runtime/probe_group.hpp"

/// The states of the controllers that own pods by a selector that a campaign must reach.
namespace stalemate::core::probe {

inline ProbeGroup pods;

inline const Probe& own_write_awaited = pods.declare(
    "own-write-awaited", "A controller waited for its cache to show a pod that it had written.");
inline const Probe& pod_found_after_lost_reply =
    pods.declare("pod-found-after-lost-reply", "A pod whose create had seemed to fail existed.");
inline const Probe& dependent_adopted =
    pods.declare("dependent-adopted", "A ReplicaSet, a Deployment or a Job adopted an orphan.");
inline const Probe& dependent_released =
    pods.declare("dependent-released", "An object that no longer matched its selector was let go.");

}  // namespace stalemate::core::probe
