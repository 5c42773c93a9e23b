#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "stalemate/sim/plan/value.hpp"

namespace stalemate::sim {
namespace {

/// Keeps the sum of a plan's waits far from overflow.
constexpr Duration longest_duration = 24h * 366;

constexpr std::array<std::pair<std::string_view, Duration>, 5> units{
    {{"h", 1h}, {"m", 1min}, {"s", 1s}, {"ms", 1ms}, {"us", 1us}}};

std::string_view take_any_of(std::string_view& text, std::string_view characters) {
  const std::string_view taken = text.substr(0, text.find_first_not_of(characters));
  text.remove_prefix(taken.size());
  return taken;
}

}  // namespace

Duration parse_duration(std::string_view text, Position position) {
  const auto bad = [&](std::string_view cause) {
    return InputError(fmt::format("the duration '{}' {}", text.substr(0, 100), cause), position);
  };
  const std::string_view too_long = "is longer than the limit of a year";
  if (text.starts_with('-')) throw bad("is negative");

  Duration total{};
  std::string_view rest = text;
  do {
    const std::string_view whole = take_any_of(rest, "0123456789");
    const std::string_view point = take_any_of(rest, ".");
    const std::string_view fraction = take_any_of(rest, "0123456789");
    take_any_of(rest, " ");
    const std::string_view suffix = take_any_of(rest, "abcdefghijklmnopqrstuvwxyz");
    take_any_of(rest, " ");
    if ((whole.empty() && fraction.empty()) || point != (fraction.empty() ? "" : ".")) {
      throw bad("is not like 500ms, 1.5s or 1m30s");
    }
    if (suffix.empty() && rest.empty()) throw bad("has no unit; add one of h, m, s, ms or us");
    const auto* unit = std::ranges::find(units, suffix, [](const auto& u) { return u.first; });
    if (unit == units.end()) throw bad("has an unknown unit; use h, m, s, ms or us");

    Duration part{};
    for (const char digit : whole) {
      part = part * 10 + unit->second * (digit - '0');
      if (part > longest_duration) throw bad(too_long);
    }
    Duration place = unit->second;
    for (const char digit : fraction) {
      if (place.count() % 10 != 0 && digit != '0') throw bad("is finer than a microsecond");
      if (place.count() % 10 == 0) place /= 10;
      part += place * (digit - '0');
    }
    total += part;
    if (total > longest_duration) throw bad(too_long);
  } while (!rest.empty());
  return total;
}

}  // namespace stalemate::sim
