#pragma once

#include "stalemate/records/balancers.hpp"

namespace stalemate::core {

/// The parts of a Service's load balancer, in the order of building. The health check and its
/// firewall are named by the traffic policy: Local has its own, and all others share one.
std::vector<CloudResource> blueprint_of(const Object& service);

std::set<CloudKey> keys_of(const std::vector<CloudResource>& parts);

}  // namespace stalemate::core
