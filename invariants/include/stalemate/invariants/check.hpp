#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "stalemate/ledger/ledger.hpp"
#include "stalemate/sim/checker.hpp"

namespace stalemate::invariants {

/// An invariant as users know it. Several domains may each check a part of one.
struct Declaration {
  std::string_view name;
  std::string_view doc;
  /// As in sim::Invariant.
  bool reads_memory = false;
};

/// The ledger outlives the checker, and hears of each change before the checker does.
using MakeChecker = std::unique_ptr<sim::Checker>(const ledger::Ledger&, sim::Referee&);

/// One checker of one invariant.
struct CheckerType {
  Declaration invariant;
  MakeChecker* make;
};

/// Those that suit any world that publishes its changes.
std::span<const CheckerType> common_checks();

}  // namespace stalemate::invariants
