// From a request's path to the kind and the object that it names.
#pragma once

#include <string_view>
#include <vector>

#include "http/json.hpp"
#include "stalemate/core/manifests/manifest.hpp"

namespace stalemate::api::kubernetes {

namespace manifest = core::manifest;
using manifest::Target;

/// Those of the registry, and those that are only listed.
std::vector<const core::Kind*> served_kinds(const core::KindRegistry& kinds);

/// Whether it can be read and is always empty, because the store does not have it.
bool is_only_listed(const core::Kind& kind);

/// Throws Refusal.
Target target_of(const core::KindRegistry& kinds, const std::vector<std::string_view>& segments);

}  // namespace stalemate::api::kubernetes
