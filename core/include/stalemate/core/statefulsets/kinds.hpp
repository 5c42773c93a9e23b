#pragma once

#include "stalemate/core/objects/kind.hpp"
#include "stalemate/records/statefulsets.hpp"

namespace stalemate::core {

/// StatefulSet, ControllerRevision and Pod, for a cluster that has a Kubelet.
std::vector<Kind> stateful_set_kinds();

/// What Kubernetes stores in a revision: a patch that replaces a set's template with this one.
std::string revision_data(const PodTemplate& data);

/// The hash that Kubernetes computes. Namespace and UID play no part.
std::string revision_hash(const PodTemplate& data, int collision_count);

/// `<set>-<hash>`.
std::string revision_name(std::string_view set, const PodTemplate& data, int collision_count);

}  // namespace stalemate::core
