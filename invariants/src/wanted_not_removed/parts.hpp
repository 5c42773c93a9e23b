#pragma once

#include "support/oracle.hpp"

// This invariant has a part for each subsystem, since each has its own idea of "wanted".
namespace stalemate::invariants {

std::unique_ptr<sim::Checker> watch_object_removals(const ledger::Ledger&, sim::Referee&);
std::unique_ptr<sim::Checker> watch_catalog_removals(const ledger::Ledger&, sim::Referee&);
std::unique_ptr<sim::Checker> watch_workload_removals(const ledger::Ledger&, sim::Referee&);

}  // namespace stalemate::invariants
