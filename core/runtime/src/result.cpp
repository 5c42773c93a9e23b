#include "stalemate/runtime/result.hpp"

#include <array>

namespace stalemate {

std::string_view to_text(Code code) {
  static constexpr std::array<std::string_view, 12> names{
      "timeout", "interrupted", "unavailable", "not-found", "already-exists", "conflict",
      "invalid", "forbidden",   "expired",     "in-use",    "corrupt",        "unimplemented"};
  return names.at(static_cast<std::size_t>(code));
}

detail::HeldError::HeldError(Error&& error) : error_(new Error(std::move(error))) {}

Error* detail::HeldError::copy(const Error& error) {
  return new Error(error);
}

void detail::HeldError::destroy(Error* error) noexcept {
  delete error;
}

}  // namespace stalemate
