#pragma once

#include "stalemate/ledger/ledger.hpp"
#include "stalemate/sim/stage.hpp"

namespace stalemate::world {

/// Holds a run's ledger. Each subsystem fills in its own share as it is built.
struct LedgerPart : sim::Part {
  void on_rest() override { ledger.on_rest(); }

  ledger::Ledger ledger;
};

inline ledger::Ledger& ledger_of(const sim::Stage& stage) {
  return stage.part<LedgerPart>().ledger;
}

}  // namespace stalemate::world
