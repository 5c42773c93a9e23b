#pragma once

#include <cstddef>
#include <string_view>

#include "stalemate/runtime/assert.hpp"

namespace stalemate {

// An enum gets one spelling for code, scenarios and reports by declaring, beside itself,
// `constexpr auto names_of(Enum)`, which returns its names in order.

template <class Enum>
concept NamedEnum = requires(Enum value) { names_of(value); };

template <NamedEnum Enum>
constexpr std::string_view to_text(Enum value) {
  return names_of(value).at(static_cast<std::size_t>(value));
}

/// `text` must be one of the enum's names.
template <NamedEnum Enum>
Enum from_text(std::string_view text) {
  const auto names = names_of(Enum{});
  std::size_t index = 0;
  while (index < names.size() && names[index] != text) ++index;
  STALEMATE_ASSERT(index < names.size());
  return static_cast<Enum>(index);
}

}  // namespace stalemate
