#pragma once

#include "stalemate/core/pods/workload_controller.hpp"

namespace stalemate::core {

/// Keeps the number of each ReplicaSet's pods, and its status, in line with its spec.
StartController start_replica_set_controller;

}  // namespace stalemate::core
