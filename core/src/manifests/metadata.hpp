#pragma once

#include "stalemate/core/manifests/manifest.hpp"

namespace stalemate::core::manifest {

bool is_metadata_field(std::string_view key);

/// `json` holds what decode_metadata() left for the remainder, or is null.
void encode_metadata(const KindRegistry& kinds, const Object& object, Json& json);

/// `object` has the key that the request gives, which lacks the name on a create. Returns the
/// fields that belong in the remainder.
Json decode_metadata(const KindRegistry& kinds, Document metadata, Object& object);

}  // namespace stalemate::core::manifest
