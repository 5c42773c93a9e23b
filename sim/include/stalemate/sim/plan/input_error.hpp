#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace stalemate::sim {

/// Counts from 1. Zero means that the value did not come from a file.
struct Position {
  std::uint32_t line = 0;
  std::uint32_t column = 0;
};

/// Something wrong with what the user gave us.
class InputError : public std::runtime_error {
 public:
  explicit InputError(const std::string& cause, Position position = {})
      : std::runtime_error(cause), position_(position) {}

  /// The same error, as "FILE:LINE:COLUMN: cause".
  InputError in_file(std::string_view file) const;

 private:
  Position position_;
};

/// The likeliest of `known`, which must not be empty, to have been meant.
const std::string& nearest_name(std::string_view typed, const std::vector<std::string>& known);

/// "unknown NOUN 'NAME'; did you mean 'NEAREST'?"
InputError unknown_name(std::string_view noun, std::string_view name,
                        const std::vector<std::string>& known, Position position = {});

/// The `name` of each item.
template <class Items>
std::vector<std::string> names_in(const Items& items) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const auto& item : items) names.emplace_back(item.name);
  return names;
}

}  // namespace stalemate::sim
