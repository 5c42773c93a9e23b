#pragma once

#include "support/oracle.hpp"

// This invariant has a part for each subsystem that keeps indexes or summaries.
namespace stalemate::invariants {

std::unique_ptr<sim::Checker> recompute_object_summaries(const ledger::Ledger&, sim::Referee&);
std::unique_ptr<sim::Checker> recompute_catalog_indexes(const ledger::Ledger&, sim::Referee&);

}  // namespace stalemate::invariants
