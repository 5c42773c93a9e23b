#pragma once

#include "stalemate/runtime/probe_group.hpp"

/// The states of claims that a campaign must reach.
namespace stalemate::core::probe {

inline ProbeGroup volumes;

inline const Probe& old_claim_awaited =
    volumes.declare("old-claim-awaited", "A set waited for a claim that was on its way out.");
inline const Probe& claim_owner_changed = volumes.declare(
    "claim-owner-changed", "A set changed a claim's owner to suit its retention policy.");
inline const Probe& claim_kept_for_pod =
    volumes.declare("claim-kept-for-pod", "A deleted claim was kept because a pod used it.");

}  // namespace stalemate::core::probe
