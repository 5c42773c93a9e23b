#pragma once

#include <optional>

#include "stalemate/api/exchange.hpp"

namespace stalemate::api::kubernetes {

/// Answers the paths that describe the server: its health, version, groups and resources.
std::optional<Response> describe_server(const Request& request);

}  // namespace stalemate::api::kubernetes
