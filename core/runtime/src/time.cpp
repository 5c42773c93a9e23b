#include "stalemate/runtime/time.hpp"

#include <fmt/format.h>

namespace stalemate {

std::string to_text(Duration duration) {
  if (duration < 0s) return "-" + to_text(-duration);
  if (duration == 0s) return "0s";
  std::string text;
  const auto take = [&](Duration unit, const char* suffix) {
    if (duration >= unit) text += fmt::format("{}{}", duration / unit, suffix);
    duration %= unit;
  };
  take(1h, "h");
  take(1min, "m");
  take(1s, "s");
  take(1ms, "ms");
  take(1us, "us");
  return text;
}

}  // namespace stalemate
