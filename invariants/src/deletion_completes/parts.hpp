// This invariant has a part for each sort of thing that has a slow deletion.
#pragma once

#include "support/joint.hpp"

namespace stalemate::invariants {

std::unique_ptr<sim::Checker> await_object_deletions(const ledger::Ledger&, sim::Referee&);
std::unique_ptr<sim::Checker> await_peering_deletions(const ledger::Ledger&, sim::Referee&);

}  // namespace stalemate::invariants
