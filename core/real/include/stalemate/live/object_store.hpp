#pragma once

#include <vector>

#include "stalemate/core/objects/kind.hpp"
#include "stalemate/live/real_runtime.hpp"

namespace stalemate::live {

/// Starts `etcd`, `api-server`, `garbage-collector` and `namespace-controller`, with Namespaces,
/// ConfigMaps and `more_kinds`. The objects are in memory. Returns the API server.
/// The controllers that `left_out` names stay down.
Address add_object_store(RealRuntime& runtime, const std::vector<core::Kind>& more_kinds = {},
                         const std::vector<std::string>& left_out = {});

}  // namespace stalemate::live
