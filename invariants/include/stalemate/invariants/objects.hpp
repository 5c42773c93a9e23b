#pragma once

#include "stalemate/invariants/check.hpp"
#include "stalemate/ledger/objects.hpp"

namespace stalemate::invariants {

/// They judge objects of any kind, and any controller by what it has declared.
std::span<const CheckerType> object_checks();

/// Adds the rules of Namespaces and ConfigMaps.
void add_basic_rules(ledger::ObjectLedger& objects);

}  // namespace stalemate::invariants
