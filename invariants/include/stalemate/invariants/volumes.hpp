#pragma once

#include "stalemate/invariants/check.hpp"
#include "stalemate/ledger/objects.hpp"
#include "stalemate/ledger/pod_owners.hpp"

namespace stalemate::invariants {

std::span<const CheckerType> volume_checks();

/// Tells the checks of objects how long the controller may hold a claim.
void add_volume_rules(ledger::ObjectLedger& objects);

}  // namespace stalemate::invariants
