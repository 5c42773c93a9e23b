#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "stalemate/ledger/ledger.hpp"
#include "stalemate/sim/checker.hpp"

namespace stalemate::invariants {

struct Declaration {
  std::string_view name;
  std::string_view doc;
  /// The ledger outlives the checker, and hears of each change before the checker does.
  std::unique_ptr<sim::Checker> (*make)(const ledger::Ledger&, sim::Referee&);
  /// As in sim::Invariant.
  bool reads_memory = false;
};

std::vector<Declaration> all();

}  // namespace stalemate::invariants
