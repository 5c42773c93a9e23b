#pragma once

#include <set>

#include "stalemate/ledger/ledger.hpp"
#include "stalemate/records/balancers.hpp"
#include "stalemate/records/objects.hpp"

namespace stalemate::ledger {

struct BalancerLedger : DomainLedger {
  Address controller = Address::nobody;
  const core::CloudResources* cloud = nullptr;
  /// The Services from which a user took the load balancer's finalizer.
  std::set<core::Uid> stripped_services;
};

}  // namespace stalemate::ledger
