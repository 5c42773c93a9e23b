#pragma once

#include <optional>
#include <string_view>

#include "stalemate/runtime/result.hpp"

namespace stalemate::sim {

/// A call's end as scenarios spell it. Any outcome that the caller cannot know is a `timeout`.
inline std::string_view answer_word(std::optional<Code> error) {
  if (!error) return "ok";
  return Error{*error}.definite() ? "refused" : "timeout";
}

}  // namespace stalemate::sim
