#pragma once

#include "pods/owner_checker.hpp"
#include "statefulsets/set_checker.hpp"

// Plain readings of claims, apart from the core's own.
namespace stalemate::invariants {

inline core::ObjectKey claim_key(const core::ClaimTemplate& from, const core::Object& pod) {
  return {core::claim_kind, {pod.ns(), from.name + "-" + pod.name()}};
}

/// Whether the pod, which may be null, is on a node that has not stopped it, and mounts the claim.
inline bool mounts(const core::ObjectPtr& pod, const core::Object& claim) {
  if (!pod || pod->ns() != claim.ns() || core::node_of(*pod).empty() ||
      (pod->deleted && !pod->in_grace_period))
    return false;
  return std::ranges::count(core::claims_of(*pod), claim.name()) > 0;
}

}  // namespace stalemate::invariants
