#pragma once

#include "objects/object_checker.hpp"
#include "stalemate/ledger/balancers.hpp"

namespace stalemate::invariants {

/// The base of the checkers that look at Services and the cloud.
class BalancerChecker : public ObjectChecker {
 public:
  using ObjectChecker::ObjectChecker;

 protected:
  const ledger::BalancerLedger& balancers() const { return balancers_; }

 private:
  const ledger::BalancerLedger& balancers_ = ledger().get<ledger::BalancerLedger>();
};

}  // namespace stalemate::invariants
