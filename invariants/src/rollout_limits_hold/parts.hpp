#pragma once

#include "support/oracle.hpp"

// This invariant has a part for each sort of workload.
namespace stalemate::invariants {

std::unique_ptr<sim::Checker> watch_set_steps(const ledger::Ledger&, sim::Referee&);
std::unique_ptr<sim::Checker> watch_deployment_steps(const ledger::Ledger&, sim::Referee&);
std::unique_ptr<sim::Checker> watch_task_starts(const ledger::Ledger&, sim::Referee&);

}  // namespace stalemate::invariants
