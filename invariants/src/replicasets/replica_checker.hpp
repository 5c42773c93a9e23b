#pragma once

#include "pods/owner_checker.hpp"
#include "stalemate/records/deployments.hpp"

namespace stalemate::invariants {

inline const core::ReplicaSetSpec& replica_spec(const core::Object& set) {
  return set.spec.as<core::ReplicaSetSpec>();
}
inline const core::ReplicaSetStatus& replica_status(const core::Object& set) {
  return set.status.as<core::ReplicaSetStatus>();
}

using ReplicaChecker = OwnerChecker<ledger::ReplicaSetLedger>;

}  // namespace stalemate::invariants
