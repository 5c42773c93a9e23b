#pragma once

#include "kubernetes/kinds/document.hpp"

namespace stalemate::api::kubernetes {

bool is_metadata_field(std::string_view key);

/// `json` holds what decode_metadata() left for the remainder, or is null.
void encode_metadata(const core::Object& object, Json& json);

/// `object` has the key that the path gives, which lacks the name on a create. Returns the fields
/// that belong in the remainder.
Json decode_metadata(Document metadata, core::Object& object);

}  // namespace stalemate::api::kubernetes
