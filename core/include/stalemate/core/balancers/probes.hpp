#pragma once

#include "stalemate/runtime/probe_group.hpp"

/// The states of the controllers of Services that a campaign must reach.
namespace stalemate::core::probe {

inline ProbeGroup balancers;

inline const Probe& balancer_rebuilt =
    balancers.declare("balancer-rebuilt", "An edit made some of a balancer's parts obsolete.");
inline const Probe& balancer_cleaned_up =
    balancers.declare("balancer-cleaned-up", "A balancer was taken down.");
inline const Probe& cleanup_interrupted =
    balancers.declare("cleanup-interrupted", "Deleting a balancer's parts failed midway.");
inline const Probe& shared_part_kept =
    balancers.declare("shared-part-kept", "A shared part stayed for another Service.");
inline const Probe& finalizing_spec_edited = balancers.declare(
    "finalizing-spec-edited", "A controller edited the spec of a Service being deleted.");

}  // namespace stalemate::core::probe
