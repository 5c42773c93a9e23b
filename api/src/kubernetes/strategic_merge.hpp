#pragma once

#include "http/json.hpp"
#include "stalemate/core/objects/schema.hpp"

namespace stalemate::api::kubernetes {

/// A merge patch in which the lists that the schema marks merge item by item, and keys that start
/// with '$' are directives. `patch` is an object. `schema` is null where nothing is known. Throws
/// Refusal.
void merge_strategically(const core::Schema::Node* schema, Json& document, const Json& patch);

}  // namespace stalemate::api::kubernetes
