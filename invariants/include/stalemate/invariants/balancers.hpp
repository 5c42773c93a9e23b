#pragma once

#include "stalemate/invariants/check.hpp"
#include "stalemate/ledger/balancers.hpp"
#include "stalemate/ledger/objects.hpp"

namespace stalemate::invariants {

std::span<const CheckerType> balancer_checks();

/// Tells the checks of objects about the rules of Services.
void add_service_rules(ledger::ObjectLedger& objects);

}  // namespace stalemate::invariants
