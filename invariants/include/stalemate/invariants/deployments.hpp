#pragma once

#include "stalemate/invariants/check.hpp"
#include "stalemate/ledger/objects.hpp"
#include "stalemate/ledger/pod_owners.hpp"

namespace stalemate::invariants {

std::span<const CheckerType> deployment_checks();

/// Tells the checks of objects which ReplicaSets the controller may delete.
void add_deployment_rules(Address controller, ledger::ObjectLedger& objects);

}  // namespace stalemate::invariants
