#pragma once

#include "stalemate/invariants/check.hpp"
#include "stalemate/ledger/objects.hpp"
#include "stalemate/ledger/statefulsets.hpp"

namespace stalemate::invariants {

std::span<const CheckerType> statefulset_checks();

/// Tells the checks of objects about the rules of these kinds, and about their two controllers.
void add_statefulset_rules(const ledger::StatefulSetLedger& sets, ledger::ObjectLedger& objects);

}  // namespace stalemate::invariants
