#pragma once

#include "stalemate/ledger/ledger.hpp"
#include "stalemate/sim/stage.hpp"
#include "stalemate/sim/world_type.hpp"

namespace stalemate::world {

/// Holds a run's ledger. Each domain adds its own share as it is built.
struct LedgerPart : sim::Part {
  void on_rest() override { ledger.on_rest(); }

  ledger::Ledger ledger;
};

/// The ledger, with goes-quiet and refusal-changes-nothing, which serve any world that publishes
/// its changes. The other parts add it themselves; adding it again does nothing.
void add_ledger(sim::WorldType& world);

inline ledger::Ledger& ledger_of(const sim::Stage& stage) {
  return stage.part<LedgerPart>().ledger;
}

}  // namespace stalemate::world
