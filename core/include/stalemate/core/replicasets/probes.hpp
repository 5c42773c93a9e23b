#pragma once

#include "stalemate/runtime/probe_group.hpp"

/// The states of the ReplicaSet controller that a campaign must reach.
namespace stalemate::core::probe {

inline ProbeGroup replicasets;

inline const Probe& replica_removed =
    replicasets.declare("replica-removed", "A ReplicaSet had a pod too many.");
inline const Probe& replica_warming_up =
    replicasets.declare("replica-warming-up", "A ready pod had to wait to count as available.");

}  // namespace stalemate::core::probe
