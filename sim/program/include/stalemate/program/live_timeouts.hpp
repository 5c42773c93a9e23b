#pragma once

#include "stalemate/runtime/time.hpp"

namespace stalemate::program {

/// How long to wait for an outside program, in real time.
struct LiveTimeouts {
  /// A quiet period of this length counts as rest. After failed calls it must be longer, since the
  /// program may be backing off.
  Duration quiet_for = 3s;
  /// `settle` waits no longer for that quiet period.
  Duration settle_within = 60s;
  /// From each start of the program to its first request.
  Duration connect_within = 20s;
};

}  // namespace stalemate::program
