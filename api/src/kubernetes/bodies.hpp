// A request's body as JSON, whichever form it was sent in. Each function throws Refusal.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "http/json.hpp"
#include "stalemate/api/exchange.hpp"

namespace stalemate::api::kubernetes {

struct Body {
  Json json;
  /// The same as text. If it was sent as JSON, its keys have the order that they were sent in.
  std::string text;
  /// The paths of the keys that appear twice. The later value counts.
  std::vector<std::string> repeated_keys;
};

/// The Content-Type, without its parameters.
std::string_view media_type_of(const Request& request);

Body json_body(std::string_view text);
/// JSON is YAML too.
Body yaml_body(std::string_view text);
/// Of a create, a PUT or a delete. It is an object.
Body object_body_of(const Request& request);

}  // namespace stalemate::api::kubernetes
