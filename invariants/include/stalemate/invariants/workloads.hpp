#pragma once

#include "stalemate/invariants/check.hpp"
#include "stalemate/ledger/workloads.hpp"

namespace stalemate::invariants {

std::span<const CheckerType> workload_checks();

}  // namespace stalemate::invariants
