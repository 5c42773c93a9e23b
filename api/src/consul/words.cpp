#include "consul/words.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <memory>

#include <fmt/format.h>

namespace stalemate::api::consul {
namespace {

/// Each with its nanoseconds.
constexpr auto time_units =
    std::to_array<std::pair<std::string_view, long double>>({{"ns", 1},
                                                             {"us", 1e3L},
                                                             {"µs", 1e3L},
                                                             {"ms", 1e6L},
                                                             {"s", 1e9L},
                                                             {"m", 60e9L},
                                                             {"h", 3600e9L}});

std::string_view take_front(std::string_view& text, std::size_t length) {
  const std::string_view front = text.substr(0, length);
  text.remove_prefix(front.size());
  return front;
}

}  // namespace

std::optional<Duration> parse_duration(std::string_view text) {
  constexpr std::string_view numerals = "0123456789.";
  const bool is_negative = text.starts_with('-');
  if (is_negative || text.starts_with('+')) text.remove_prefix(1);
  if (text == "0") return 0s;
  if (text.empty()) return std::nullopt;
  long double total = 0;
  while (!text.empty()) {
    const std::string_view number = take_front(text, text.find_first_not_of(numerals));
    const std::string_view name = take_front(text, text.find_first_of(numerals));
    const auto unit =
        std::ranges::find(time_units, name, [](const auto& one) { return one.first; });
    double count = 0;
    const char* end = std::to_address(number.end());
    const auto [stop, error] = std::from_chars(std::to_address(number.begin()), end, count);
    if (unit == time_units.end() || error != std::errc() || stop != end) return std::nullopt;
    total += std::round(count * unit->second);
  }
  if (total >= 0x1p63L) return std::nullopt;
  return from_nanoseconds(is_negative ? -total : total);
}

Duration from_nanoseconds(long double count) {
  // About a century, so that a deadline fits any clock.
  constexpr long double longest = 3e18L;
  return Duration(
      static_cast<Duration::rep>(std::ceil(std::clamp(count, -longest, longest) / 1000)));
}

std::string duration_text(Duration duration) {
  if (duration < 0s) return "-" + duration_text(-duration);
  if (duration == 0s) return "0s";
  if (duration < 1ms) return fmt::format("{}µs", duration.count());
  if (duration < 1s) return fmt::format("{}ms", static_cast<double>(duration.count()) / 1000);
  std::string text;
  if (duration >= 1h) text += fmt::format("{}h", duration / 1h);
  if (duration >= 1min) text += fmt::format("{}m", duration % 1h / 1min);
  return text + fmt::format("{}s", to_seconds(duration % 1min));
}

std::optional<bool> parse_flag(std::string_view text) {
  for (const char* word : {"1", "t", "T", "true", "True", "TRUE"}) {
    if (text == word) return true;
  }
  for (const char* word : {"0", "f", "F", "false", "False", "FALSE"}) {
    if (text == word) return false;
  }
  return std::nullopt;
}

std::optional<core::CheckStatus> parse_status(std::string_view text) {
  if (std::ranges::count(names_of(core::CheckStatus()), text) == 0) return std::nullopt;
  return from_text<core::CheckStatus>(text);
}

std::optional<core::NodeId> parse_node_id(std::string_view text) {
  constexpr std::string_view form = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
  if (text.size() != form.size()) return std::nullopt;
  core::NodeId id;
  for (std::size_t i = 0; i < form.size(); ++i) {
    if (form[i] == '-') {
      if (text[i] != '-') return std::nullopt;
      continue;
    }
    std::uint64_t digit = 0;
    if (std::from_chars(&text[i], &text[i] + 1, digit, 16).ec != std::errc()) return std::nullopt;
    id = {id.high << 4U | id.low >> 60U, id.low << 4U | digit};
  }
  return id;
}

}  // namespace stalemate::api::consul
