#pragma once

#include "stalemate/invariants/check.hpp"
#include "stalemate/ledger/objects.hpp"
#include "stalemate/ledger/pod_owners.hpp"

namespace stalemate::invariants {

std::span<const CheckerType> batch_job_checks();

/// Tells the checks of objects what the controller may delete, and how long it may hold a pod.
void add_batch_job_rules(Address controller, ledger::ObjectLedger& objects);

}  // namespace stalemate::invariants
