#pragma once

#include "catalog/leader.hpp"
#include "stalemate/core/peering/protocol.hpp"

namespace stalemate::core {

/// Serves one peer's stream until it ends: sends the list of exported names and each service, and
/// again whatever changes or is rejected. A new stream has no memory of an earlier one.
Task<> export_to(const Leader& leader, Subscribe request, Stream stream, PeerTracker& tracker);

}  // namespace stalemate::core
