#include "http/json.hpp"

#include <optional>

#include <fmt/format.h>

namespace stalemate::api {

bool nests_too_deeply(std::string_view text) {
  int depth = 0;
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char letter = text[i];
    if (letter == '"') quoted = !quoted;
    if (quoted) {
      if (letter == '\\') ++i;
    } else if (letter == '[' || letter == '{') {
      if (++depth > deepest_json) return true;
    } else if (letter == ']' || letter == '}') {
      --depth;
    }
  }
  return false;
}

Result<Json> parse_json(std::string_view text) {
  if (nests_too_deeply(text)) {
    return Error{Code::invalid, fmt::format("the JSON nests more than {} deep", deepest_json)};
  }
  try {
    return Json::parse(text);
  } catch (const Json::exception& failure) {
    // The message starts with the library's own code, and may end with a long piece of the text.
    constexpr std::size_t longest_message = 300;
    const std::string_view message = failure.what();
    return Error{Code::invalid, fmt::format("bad JSON: {}", message.substr(message.find("] ") + 2,
                                                                           longest_message))};
  }
}

std::string to_text(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace stalemate::api
