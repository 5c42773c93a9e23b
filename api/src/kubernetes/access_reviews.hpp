#pragma once

#include <optional>

#include "stalemate/api/exchange.hpp"

namespace stalemate::api::kubernetes {

/// Answers a client that asks whether an action is allowed. Every action is. It is empty if the
/// request asks for something else. Throws Refusal or manifest::Rejection.
std::optional<Response> review_access(const Request& request);

}  // namespace stalemate::api::kubernetes
