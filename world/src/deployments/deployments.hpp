#pragma once

#include "pods/pods.hpp"
#include "stalemate/records/deployments.hpp"

namespace stalemate::world {

inline constexpr const char* deployments_subsystem = "deployments";

void declare_deployment_verbs(Objects& objects);

}  // namespace stalemate::world
