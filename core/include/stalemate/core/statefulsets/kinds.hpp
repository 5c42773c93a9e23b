#pragma once

#include "stalemate/core/objects/kind.hpp"
#include "stalemate/records/statefulsets.hpp"

namespace stalemate::core {

/// StatefulSet, ControllerRevision and Pod.
std::vector<Kind> stateful_set_kinds();

/// `<set>-<hash>`, with the hash that Kubernetes computes. Namespace and UID play no part.
std::string revision_name(std::string_view set, const PodTemplate& data, int collision_count);

}  // namespace stalemate::core
