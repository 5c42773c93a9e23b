#pragma once

#include <string>
#include <string_view>

#include "stalemate/sim/plan/input_error.hpp"

namespace stalemate::sim {

inline constexpr std::size_t largest_scenario_file = std::size_t{16} << 20U;

/// Stands for each byte that was not UTF-8.
inline constexpr std::string_view replacement_character = "\xEF\xBF\xBD";

/// A file's bytes as UTF-8 with "\n" between lines.
struct SourceText {
  /// Takes UTF-8, UTF-16 or UTF-32, with or without a byte-order mark. Throws InputError.
  explicit SourceText(std::string_view bytes);

  Position position_of(std::size_t offset) const;
  /// The text from there to its end.
  std::string_view from(Position position) const;

  std::string text;
  /// Some bytes were replaced. That is harmless in a comment, so only the reader can refuse them.
  bool damaged = false;
};

/// Takes the first character off UTF-8 text. A byte that starts none gives U+FFFD.
char32_t take_character(std::string_view& text);

}  // namespace stalemate::sim
