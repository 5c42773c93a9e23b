// This invariant has a part for the clients' verdicts, and one for the scheduler's.
#pragma once

#include "support/joint.hpp"

namespace stalemate::invariants {

std::unique_ptr<sim::Checker> review_allocation_verdicts(const ledger::Ledger&, sim::Referee&);
std::unique_ptr<sim::Checker> review_deployment_verdicts(const ledger::Ledger&, sim::Referee&);

inline std::string time_text(Instant time) {
  return fmt::format("{:.2f}s", to_seconds(time.time_since_epoch()));
}

}  // namespace stalemate::invariants
