#pragma once

#include <functional>
#include <optional>

#include "stalemate/ledger/objects.hpp"

namespace stalemate::ledger {

/// All that the invariants know about a run: what users asked for, what really ran, and read-only
/// views of raw state. The world fills it in. It holds none of the core's queries or helpers.
struct Ledger {
  Address user = Address::nobody;
  /// Rises each time that a process starts.
  std::function<std::uint32_t(Address)> incarnation_of;
  std::function<std::string(Address)> name_of;

  std::optional<ObjectLedger> objects;

  /// Forgets the history that nothing can be acting on any more.
  void on_rest();
};

}  // namespace stalemate::ledger
