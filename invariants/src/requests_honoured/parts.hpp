// This invariant has parts for each server that users send requests to, and one for all writers.
#pragma once

#include "support/joint.hpp"

namespace stalemate::invariants {

std::unique_ptr<sim::Checker> follow_object_requests(const ledger::Ledger&, sim::Referee&);
std::unique_ptr<sim::Checker> follow_catalog_requests(const ledger::Ledger&, sim::Referee&);
std::unique_ptr<sim::Checker> check_listings(const ledger::Ledger&, sim::Referee&);
std::unique_ptr<sim::Checker> follow_agent_requests(const ledger::Ledger&, sim::Referee&);
std::unique_ptr<sim::Checker> watch_deadlines(const ledger::Ledger&, sim::Referee&);
std::unique_ptr<sim::Checker> follow_workload_requests(const ledger::Ledger&, sim::Referee&);
std::unique_ptr<sim::Checker> watch_side_effects(const ledger::Ledger&, sim::Referee&);

}  // namespace stalemate::invariants
