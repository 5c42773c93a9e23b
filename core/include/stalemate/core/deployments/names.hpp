#pragma once

#include <string>

#include "stalemate/records/deployments.hpp"

namespace stalemate::core {

/// `<deployment>-<hash>`. Kubernetes hashes a dump of its Go types, so its own names differ.
std::string replica_set_name(std::string_view deployment, const PodTemplate& pod_template,
                             int collision_count);

}  // namespace stalemate::core
