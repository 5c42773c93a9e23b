#pragma once

#include <string>

#include "stalemate/core/objects/kind.hpp"
#include "stalemate/records/object_requests.hpp"
#include "stalemate/records/pods.hpp"

namespace stalemate::core {

/// Pod, for a cluster that has a Kubelet. Its scheduler takes no time, so a pod that it can place
/// is deleted as gracefully as one that is on a node already.
Kind scheduled_pod_kind();

/// The one Node that a cluster has from the start, which is ready. It needs no admission.
Object make_default_node();

/// The `binding` subresource. It fails with `conflict` for a pod that has a node or is deleted.
RewriteObject bind_pod(ObjectKey pod, Preconditions preconditions, std::string node, WallTime now);

}  // namespace stalemate::core
