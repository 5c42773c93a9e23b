#pragma once

#include <string>
#include <string_view>

#include <nlohmann/json.hpp>

#include "stalemate/runtime/result.hpp"

namespace stalemate::api {

using Json = nlohmann::json;

/// Copying, comparing and printing JSON all recurse, so a body may nest no deeper than this.
inline constexpr int deepest_json = 100;

bool nests_too_deeply(std::string_view text);

/// For a client's text. The error names the cause and the place.
Result<Json> parse_json(std::string_view text);

/// Compact, with sorted keys. Bytes that are not UTF-8 become U+FFFD.
std::string to_text(const Json& json);

}  // namespace stalemate::api
