// Paths into a document, such as `status.phase` or `status.conditions[type=Ready].status`.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "stalemate/sim/plan/value.hpp"

namespace stalemate::sim {

/// One part of a path. A key that has dots in it spans several parts, unless they are escaped.
struct PathPart {
  /// A key, or a list's index in digits. For a filter, the field that it looks at.
  std::string name;
  /// For a filter such as `[type=Ready]`, the value that it asks for.
  Value wanted;
};

/// Whether a key of `where` is a path and not a column: it has a dot or a bracket.
bool is_field_path(std::string_view key);

/// Throws InputError.
std::vector<PathPart> parse_field_path(std::string_view path, Position position = {});

/// The values at a path. A key that meets a list is looked up in each of its items.
std::vector<const Value*> values_at(const Value& document, const std::vector<PathPart>& path);

/// Whether a value of a document is the one that a scenario spells. Scalars match by their text,
/// so `3` and `"3"` are the same, and so are `True` and `"True"`.
bool matches_spelling(const Value& actual, const Value& spelled);

}  // namespace stalemate::sim
