#pragma once

#include "stalemate/core/pods/workload_controller.hpp"

namespace stalemate::core {

/// Keeps a ReplicaSet for each template of a Deployment, and moves the replicas to the newest.
StartController start_deployment_controller;

}  // namespace stalemate::core
