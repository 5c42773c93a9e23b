// What to say about a name that is not known.
#include <algorithm>
#include <cctype>
#include <numeric>
#include <span>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "stalemate/sim/plan/input_error.hpp"

namespace stalemate::sim {
namespace {

constexpr std::size_t longest_name_shown = 100;
constexpr std::size_t most_names_listed = 100;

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

std::string in_lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return lower;
}

struct Remoteness {
  /// A name that contains what was typed is a better guess than a short one with few edits.
  std::size_t rank;
  std::size_t edits;
  bool is_near;

  bool operator<(const Remoteness& other) const {
    return std::pair(rank, edits) < std::pair(other.rank, other.edits);
  }
};

Remoteness remoteness_of(std::string_view typed_as_given, std::string_view name_as_given) {
  const std::string typed = in_lower_case(typed_as_given.substr(0, longest_name_shown));
  const std::string name = in_lower_case(name_as_given);
  const std::size_t edits = edit_distance(typed, name);
  const bool is_part = typed.size() > 2 && name.find(typed) != std::string::npos;
  const bool is_extended = 2 * name.size() >= typed.size() && name.size() > 1 &&
                           (typed.starts_with(name) || typed.ends_with(name));
  const std::size_t slips = std::max<std::size_t>(1, std::max(typed.size(), name.size()) / 3);
  return {is_part ? std::min<std::size_t>(edits, 2) : edits, edits,
          is_part || is_extended || edits <= slips};
}

}  // namespace

const std::string& nearest_name(std::string_view typed, const std::vector<std::string>& known) {
  return *std::ranges::min_element(
      known, std::less(), [&](const std::string& name) { return remoteness_of(typed, name); });
}

const std::string* misspelt_name(std::string_view typed, const std::vector<std::string>& known) {
  const std::string* nearest = nullptr;
  Remoteness least{};
  for (const std::string& name : known) {
    const Remoteness remoteness = remoteness_of(typed, name);
    if (!remoteness.is_near || (nearest != nullptr && !(remoteness < least))) continue;
    nearest = &name;
    least = remoteness;
  }
  return nearest;
}

InputError unknown_name(std::string_view noun, std::string_view name,
                        const std::vector<std::string>& known, Position position) {
  std::string advice;
  if (known.empty()) {
    advice = "there is none here";
  } else if (const std::string* meant = misspelt_name(name, known)) {
    advice = fmt::format("did you mean '{}'?", *meant);
  } else if (known.size() == 1) {
    advice = fmt::format("the only one here is '{}'", known.front());
  } else {
    const auto listed = std::span(known).first(std::min(known.size(), most_names_listed));
    advice = fmt::format("the valid ones here are {}", fmt::join(listed, ", "));
    if (listed.size() < known.size())
      advice += fmt::format(" and {} more", known.size() - listed.size());
  }
  return InputError(
      fmt::format("unknown {} '{}'; {}", noun, name.substr(0, longest_name_shown), advice),
      position);
}

}  // namespace stalemate::sim
