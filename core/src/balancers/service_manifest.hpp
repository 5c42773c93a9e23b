#pragma once

#include "stalemate/core/manifests/manifest.hpp"

namespace stalemate::core::manifest {

void encode_service(const Object& service, Json& json);
void decode_service(Document& document, Object& service, const Object* stored);

}  // namespace stalemate::core::manifest
