#pragma once

#include "http/json.hpp"

namespace stalemate::api::kubernetes {

/// A merge patch in which some lists merge item by item, and keys that start with '$' are
/// directives. `patch` is an object. Throws Refusal.
void merge_strategically(Json& document, const Json& patch);

}  // namespace stalemate::api::kubernetes
