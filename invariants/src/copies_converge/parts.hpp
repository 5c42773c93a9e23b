#pragma once

#include "support/oracle.hpp"

// This invariant has a part for each sort of copy.
namespace stalemate::invariants {

std::unique_ptr<sim::Checker> compare_object_caches(const ledger::Ledger&, sim::Referee&);
std::unique_ptr<sim::Checker> compare_catalog_copies(const ledger::Ledger&, sim::Referee&);
std::unique_ptr<sim::Checker> compare_imports(const ledger::Ledger&, sim::Referee&);

}  // namespace stalemate::invariants
