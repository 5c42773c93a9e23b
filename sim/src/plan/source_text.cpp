#include "plan/source_text.hpp"

#include <algorithm>
#include <bit>

#include <boost/locale/encoding_utf.hpp>
#include <fmt/core.h>

namespace stalemate::sim {
namespace {

using namespace std::string_view_literals;

constexpr char32_t replacement_code = 0xFFFD;
constexpr char32_t byte_order_mark = 0xFEFF;

template <class Unit>
std::string narrow(std::string_view bytes, std::endian order) {
  const auto broken = [] {
    return InputError(fmt::format("it starts as UTF-{}, but is damaged", sizeof(Unit) * 8));
  };
  if (bytes.size() % sizeof(Unit) != 0) throw broken();
  std::basic_string<Unit> wide(bytes.size() / sizeof(Unit), 0);
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    const std::size_t place = i % sizeof(Unit);
    const std::size_t shift = 8 * (order == std::endian::little ? place : sizeof(Unit) - 1 - place);
    wide[i / sizeof(Unit)] |=
        static_cast<Unit>(char32_t{static_cast<unsigned char>(bytes[i])} << shift);
  }
  try {
    return boost::locale::conv::utf_to_utf<char>(wide, boost::locale::conv::stop);
  } catch (const boost::locale::conv::conversion_error&) {
    throw broken();
  }
}

/// By YAML's rule: a file starts with a byte-order mark or with ASCII.
std::string as_utf8(std::string_view bytes) {
  const auto starts = [&](std::string_view mark, std::size_t place, std::string_view zeros) {
    return bytes.starts_with(mark) || (bytes.size() > 1 && bytes.substr(place).starts_with(zeros));
  };
  if (starts("\0\0\xFE\xFF"sv, 0, "\0\0\0"sv)) return narrow<char32_t>(bytes, std::endian::big);
  if (starts("\xFF\xFE\0\0"sv, 1, "\0\0\0"sv)) return narrow<char32_t>(bytes, std::endian::little);
  if (starts("\xFE\xFF", 0, "\0"sv)) return narrow<char16_t>(bytes, std::endian::big);
  if (starts("\xFF\xFE", 1, "\0"sv)) return narrow<char16_t>(bytes, std::endian::little);
  return std::string(bytes);
}

bool starts_a_character(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U;
}

}  // namespace

char32_t take_character(std::string_view& text) {
  namespace utf = boost::locale::utf;
  const auto* next = text.begin();
  const utf::code_point code = utf::utf_traits<char>::decode(next, text.end());
  const bool valid = code != utf::illegal && code != utf::incomplete;
  text.remove_prefix(valid ? next - text.begin() : 1);
  return valid ? code : replacement_code;
}

SourceText::SourceText(std::string_view bytes) {
  if (bytes.size() > largest_scenario_file) {
    throw InputError(fmt::format("it is larger than {} MiB", largest_scenario_file >> 20U));
  }
  const std::string whole = as_utf8(bytes);
  text.reserve(whole.size());
  for (std::string_view rest = whole; !rest.empty();) {
    const std::string_view before = rest;
    const char32_t code = take_character(rest);
    const std::size_t length = before.size() - rest.size();
    if (code == '\r') {
      if (!rest.starts_with('\n')) text += '\n';
    } else if (code == replacement_code) {
      text += replacement_character;
      damaged = damaged || length == 1;
    } else if (code != byte_order_mark || !text.empty()) {
      text += before.substr(0, length);
    }
  }
}

Position SourceText::position_of(std::size_t offset) const {
  const std::string_view before = std::string_view(text).substr(0, offset);
  const std::string_view line = before.substr(before.rfind('\n') + 1);
  return {static_cast<std::uint32_t>(std::ranges::count(before, '\n') + 1),
          static_cast<std::uint32_t>(std::ranges::count_if(line, starts_a_character) + 1)};
}

std::string_view SourceText::from(Position position) const {
  std::string_view rest = text;
  for (std::uint32_t line = 1; line < position.line; ++line)
    rest.remove_prefix(rest.find('\n') + 1);
  for (std::uint32_t column = 1; column < position.column && !rest.empty(); ++column) {
    take_character(rest);
  }
  return rest;
}

}  // namespace stalemate::sim
