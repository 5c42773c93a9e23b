#pragma once

#include <optional>

#include "http/exchange.hpp"

namespace stalemate::live::kubernetes {

/// Answers the paths that describe the server: its health, version, groups and resources.
std::optional<Response> describe_server(const Request& request);

}  // namespace stalemate::live::kubernetes
