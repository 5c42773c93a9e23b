// From a request's path to the kind and the object that it names.
#pragma once

#include <string_view>
#include <vector>

#include "http/json.hpp"
#include "stalemate/core/manifests/manifest.hpp"

namespace stalemate::api::kubernetes {

namespace manifest = core::manifest;
using manifest::Target;

/// Throws Refusal.
Target target_of(const core::KindRegistry& kinds, const std::vector<std::string_view>& segments);

}  // namespace stalemate::api::kubernetes
