#pragma once

#include <source_location>
#include <string_view>
#include <type_traits>

#include <fmt/format.h>

namespace stalemate {
namespace detail {

/// A function with a parameter pack can have no default argument, so its format string takes note
/// of the caller's line.
template <class... Args>
struct LocatedFormat {
  using Runtime = decltype(fmt::runtime(std::string_view()));

  template <class Text>
    requires std::is_convertible_v<const Text&, std::string_view>
  consteval LocatedFormat(const Text& literal,
                          std::source_location where = std::source_location::current())
      : text(literal), location(where) {}
  LocatedFormat(fmt::format_string<Args...> checked,
                std::source_location where = std::source_location::current())
      : text(checked), location(where) {}
  LocatedFormat(Runtime unchecked, std::source_location where = std::source_location::current())
      : text(unchecked), location(where) {}

  fmt::format_string<Args...> text;
  std::source_location location;
};

}  // namespace detail

/// A format string for these arguments, with the place where it stands.
template <class... Args>
using LogFormat = detail::LocatedFormat<std::type_identity_t<Args>...>;

}  // namespace stalemate
