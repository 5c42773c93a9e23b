// Each of these is empty if the request asks for something else.
#pragma once

#include <optional>

#include "stalemate/api/exchange.hpp"
#include "stalemate/core/objects/kind_registry.hpp"

namespace stalemate::api::kubernetes {

/// Health and the version, which need no store.
std::optional<Response> describe_server(const Request& request);

/// The groups, the resources of each of their versions, and their OpenAPI documents.
std::optional<Response> describe_kinds(const core::KindRegistry& kinds, const Request& request);

}  // namespace stalemate::api::kubernetes
