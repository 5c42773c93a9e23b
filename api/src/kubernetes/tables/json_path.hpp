#pragma once

#include <string_view>

#include "http/json.hpp"

namespace stalemate::api::kubernetes {

/// The first value that a printer column's path leads to. The path may have members, indexes,
/// slices, `*` and filters, as in `.status.conditions[?(@.type=="Ready")].status`. It gives null if
/// there is no such value, or if the path cannot be read.
Json first_match(const Json& document, std::string_view path);

}  // namespace stalemate::api::kubernetes
