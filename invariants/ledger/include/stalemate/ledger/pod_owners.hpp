// The ledgers of the controllers that own pods by a selector, and of the one that guards claims.
#pragma once

#include <functional>

#include "stalemate/ledger/ledger.hpp"
#include "stalemate/runtime/time.hpp"

namespace stalemate::ledger {

struct ControllerLedger : DomainLedger {
  Address controller = Address::nobody;
  /// The controller's wall clock, by which it keeps the deadlines that objects record.
  std::function<WallTime()> clock;
};

struct ReplicaSetLedger : ControllerLedger {};
struct DeploymentLedger : ControllerLedger {};
struct BatchJobLedger : ControllerLedger {};
struct VolumeLedger : ControllerLedger {};

}  // namespace stalemate::ledger
