// This invariant has a part for what processes keep, and one for what servers answer.
#pragma once

#include "support/joint.hpp"

namespace stalemate::invariants {

std::unique_ptr<sim::Checker> watch_copies_advance(const ledger::Ledger&, sim::Referee&);
std::unique_ptr<sim::Checker> watch_consistent_reads(const ledger::Ledger&, sim::Referee&);

}  // namespace stalemate::invariants
