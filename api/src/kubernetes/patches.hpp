#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "kubernetes/resources.hpp"

namespace stalemate::api::kubernetes {

struct Patch {
  /// Changes a document in place. Throws Refusal.
  std::function<void(Json& document)> apply;
  /// As in Body.
  std::vector<std::string> repeated_keys;
};

/// A JSON patch, a merge patch or a strategic merge patch. Throws Refusal.
Patch read_patch(std::string_view media_type, std::string_view body, const Target& target);

}  // namespace stalemate::api::kubernetes
