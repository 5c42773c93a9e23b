#pragma once

#include <functional>
#include <string_view>

#include "http/json.hpp"

namespace stalemate::api::kubernetes {

/// Changes a document in place. Throws Refusal.
using Patch = std::function<void(Json& document)>;

/// A JSON patch, a merge patch or a strategic merge patch. Throws Refusal.
Patch read_patch(std::string_view media_type, std::string_view body);

}  // namespace stalemate::api::kubernetes
