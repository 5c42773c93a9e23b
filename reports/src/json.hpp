#pragma once

#include <nlohmann/json.hpp>

namespace stalemate::reports {

/// Keeps keys in the order written, which is the order that a reader wants.
using Json = nlohmann::ordered_json;

}  // namespace stalemate::reports
