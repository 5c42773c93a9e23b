// The types of a document's scalars. kubectl reads YAML 1.1, and so does this.
#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>

#include "stalemate/sim/plan/value.hpp"

namespace stalemate::sim {
namespace {

template <class Number, class... Base>
std::optional<Number> wholly_read(std::string_view text, Base... base) {
  Number number{};
  const char* const end = std::to_address(text.end());
  const auto [stop, error] = std::from_chars(std::to_address(text.begin()), end, number, base...);
  return error == std::errc() && stop == end ? std::optional(number) : std::nullopt;
}

std::optional<std::int64_t> integer_in_any_base(std::string_view digits) {
  constexpr auto prefixes = std::to_array<std::pair<std::string_view, int>>(
      {{"0x", 16}, {"0o", 8}, {"0b", 2}, {"0", 8}, {"", 10}});
  for (const auto& [prefix, base] : prefixes) {
    if (!digits.starts_with(prefix) || digits.substr(prefix.size()).starts_with('-')) continue;
    if (const auto number = wholly_read<std::int64_t>(digits.substr(prefix.size()), base))
      return number;
  }
  return std::nullopt;
}

Value typed_scalar(const std::string& text) {
  constexpr auto truths = std::to_array<std::string_view>(
      {"true", "True", "TRUE", "yes", "Yes", "YES", "y", "Y", "on", "On", "ON"});
  constexpr auto falsehoods = std::to_array<std::string_view>(
      {"false", "False", "FALSE", "no", "No", "NO", "n", "N", "off", "Off", "OFF"});
  if (std::ranges::count(truths, text) > 0) return true;
  if (std::ranges::count(falsehoods, text) > 0) return false;

  const int sign = text.starts_with('-') ? -1 : 1;
  std::string digits = text.substr(text.starts_with('-') || text.starts_with('+') ? 1 : 0);
  if (digits.find_first_of("0123456789.") != 0) return text;
  std::erase(digits, '_');
  if (const auto whole = integer_in_any_base(digits)) return sign * *whole;
  const auto real = wholly_read<double>(digits);
  if (!real) return text;
  // JSON has 3.0 as 3.
  if (std::trunc(*real) == *real && *real < 0x1p63) return sign * static_cast<std::int64_t>(*real);
  return Value::real(sign * *real);
}

}  // namespace

Value with_scalars_typed(Value document) {
  for (Field& field : document.fields()) field.value = with_scalars_typed(std::move(field.value));
  if (!document.is_bare()) return document;
  Value typed = typed_scalar(document.text());
  typed.set_position(document.position());
  return typed;
}

}  // namespace stalemate::sim
