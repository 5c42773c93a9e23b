// The spec and status of a kind that has no codec.
#pragma once

#include "stalemate/core/manifests/manifest.hpp"

namespace stalemate::core::manifest {

void encode_content(const Kind& kind, const Object& object, Json& json);
/// Takes all that is left in the document.
void decode_content(const Kind& kind, Document& document, Object& object, const Object* stored);

}  // namespace stalemate::core::manifest
