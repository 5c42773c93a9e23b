#pragma once

#include "stalemate/invariants/check.hpp"
#include "stalemate/ledger/catalog.hpp"

namespace stalemate::invariants {

std::span<const CheckerType> catalog_checks();

}  // namespace stalemate::invariants
