#pragma once

#include "stalemate/runtime/probe_group.hpp"

/// The states of the Deployment controller that a campaign must reach.
namespace stalemate::core::probe {

inline ProbeGroup deployments;

inline const Probe& template_hash_collision = deployments.declare(
    "template-hash-collision", "A ReplicaSet's name was held by something else.");
inline const Probe& deployment_rolled_back =
    deployments.declare("deployment-rolled-back", "An old ReplicaSet became the newest again.");
inline const Probe& scaled_in_proportion = deployments.declare(
    "scaled-in-proportion", "A Deployment was scaled in the middle of a rollout.");
inline const Probe& old_pods_awaited =
    deployments.declare("old-pods-awaited", "A Recreate waited for old pods to stop.");
inline const Probe& progress_deadline_exceeded =
    deployments.declare("progress-deadline-exceeded", "A rollout made no progress for too long.");
inline const Probe& replica_set_trimmed = deployments.declare(
    "replica-set-trimmed", "A ReplicaSet beyond the history limit was deleted.");

}  // namespace stalemate::core::probe
