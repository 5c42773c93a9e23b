// The subresource through which kubectl and autoscalers change a StatefulSet's replicas.
#pragma once

#include "http/json.hpp"
#include "stalemate/records/objects.hpp"

namespace stalemate::api::kubernetes {

Json scale_of(const core::Object& set);

/// The set as it is, with the replicas, UID and version of `scale`. Throws Refusal.
core::Object with_scale(core::Object set, Json scale);

}  // namespace stalemate::api::kubernetes
