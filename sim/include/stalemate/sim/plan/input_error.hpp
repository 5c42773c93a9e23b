#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace stalemate::sim {

/// Counts from 1. Zero means that the value did not come from a file.
struct Position {
  std::uint32_t line = 0;
  std::uint32_t column = 0;

  auto operator<=>(const Position&) const = default;
};

/// Something wrong with what the user gave us.
class InputError : public std::runtime_error {
 public:
  explicit InputError(const std::string& cause, Position position = {})
      : std::runtime_error(cause), position_(position) {}

  /// The same error, as "FILE:LINE:COLUMN: cause". One that holds several has a line for each.
  InputError in_file(std::string_view file) const;

 private:
  friend class InputErrors;

  explicit InputError(const std::vector<InputError>& parts);

  Position position_;
  /// Null unless it holds several.
  std::shared_ptr<const std::vector<InputError>> parts_;
};

/// Gathers the mistakes of one input, so that the user hears of all of them at once.
class InputErrors {
 public:
  static constexpr std::size_t most_reported = 50;

  void add(const InputError& error);
  void add(const InputErrors& others);
  /// Notes the InputError that `work` throws. Returns whether it threw none.
  bool attempt(const std::function<void()>& work);
  /// Keeps only those that `others` has too.
  void intersect(const InputErrors& others);

  bool empty() const { return errors_.empty(); }
  /// Whether there is no use in looking for more.
  bool full() const { return errors_.size() > most_reported; }

  /// Throws one InputError that holds them in the order of their positions.
  void throw_if_any() const;

 private:
  bool has(const InputError& error) const;

  std::vector<InputError> errors_;
};

/// The likeliest of `known`, which must not be empty, to have been meant.
const std::string& nearest_name(std::string_view typed, const std::vector<std::string>& known);

/// The one of `known` that `typed` looks like a misspelling of, or null.
const std::string* misspelt_name(std::string_view typed, const std::vector<std::string>& known);

/// "unknown NOUN 'NAME'; did you mean 'NEAREST'?", or a list of `known` if none of them is near.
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
