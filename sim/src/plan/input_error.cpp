#include "stalemate/sim/plan/input_error.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/core.h>

namespace stalemate::sim {
namespace {

/// Edits that turn one text into the other, a swap of neighbours counting as one.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> older(to.size() + 1);
  std::vector<std::size_t> previous(to.size() + 1);
  std::vector<std::size_t> current(to.size() + 1);
  std::iota(current.begin(), current.end(), 0);
  for (std::size_t i = 1; i <= from.size(); ++i) {
    older.swap(previous);
    previous.swap(current);
    current[0] = i;
    for (std::size_t j = 1; j <= to.size(); ++j) {
      const std::size_t replace = previous[j - 1] + (from[i - 1] == to[j - 1] ? 0 : 1);
      current[j] = std::min({previous[j] + 1, current[j - 1] + 1, replace});
      if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1]) {
        current[j] = std::min(current[j], older[j - 2] + 1);
      }
    }
  }
  return current.back();
}

}  // namespace

InputError InputError::in_file(std::string_view file) const {
  if (position_.line == 0) return InputError(fmt::format("{}: {}", file, what()));
  return InputError(fmt::format("{}:{}:{}: {}", file, position_.line, position_.column, what()));
}

const std::string& nearest_name(std::string_view typed, const std::vector<std::string>& known) {
  // A name that contains what was typed is a better guess than a short one with few edits.
  const auto remoteness = [&](const std::string& candidate) {
    const std::size_t edits = edit_distance(typed, candidate);
    const bool contains = typed.size() > 2 && candidate.find(typed) != std::string::npos;
    return std::pair(contains ? std::min<std::size_t>(edits, 2) : edits, edits);
  };
  return *std::ranges::min_element(known, {}, remoteness);
}

InputError unknown_name(std::string_view noun, std::string_view name,
                        const std::vector<std::string>& known, Position position) {
  if (known.empty()) {
    return InputError(fmt::format("unknown {} '{}'; there is none here", noun, name), position);
  }
  const std::string_view typed = name.substr(0, 100);
  return InputError(
      fmt::format("unknown {} '{}'; did you mean '{}'?", noun, typed, nearest_name(typed, known)),
      position);
}

}  // namespace stalemate::sim
