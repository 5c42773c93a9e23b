// From a request's path to the kind and the object that it names.
#pragma once

#include <string_view>
#include <vector>

#include "http/json.hpp"
#include "stalemate/core/manifests/manifest.hpp"

namespace stalemate::api::kubernetes {

namespace manifest = core::manifest;
using manifest::Target;

/// Whether it has the older form of a watch, such as /api/v1/watch/pods.
bool is_watch_path(const std::vector<std::string_view>& segments);

/// Throws Refusal.
Target target_of(const core::KindRegistry& kinds, const std::vector<std::string_view>& segments);

}  // namespace stalemate::api::kubernetes
