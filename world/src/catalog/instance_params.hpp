#pragma once

#include "catalog/clusters.hpp"

// The keys that describe an instance, both in the catalog and at an agent.
namespace stalemate::world {

/// Makes the key mean something only in a step that names an instance.
Param only_with_instance(Param key);

/// `port`, `tags`, `service-address`, `meta` and `weights`.
std::vector<Param> instance_params();
core::InstanceDetails instance_details_in(const Value& args);

/// Fails if a step gives both a service and an ID, and the instance with that ID is of another
/// service. `service` is that instance's, or null if there is no such instance.
Status check_service_matches(const Value& args, const std::string* service);

}  // namespace stalemate::world
