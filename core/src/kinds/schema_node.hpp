#pragma once

#include <map>
#include <optional>

#include "stalemate/core/manifests/document.hpp"
#include "stalemate/core/objects/schema.hpp"

namespace stalemate::core {

/// The rules for one value.
struct Schema::Node {
  /// Empty for any.
  std::string type;
  bool nullable = false;
  bool int_or_string = false;
  bool keeps_unknown_fields = false;
  std::map<std::string, std::shared_ptr<const Node>> properties;
  std::vector<std::string> required;
  /// For a list's items, or for the members of a map.
  std::shared_ptr<const Node> element;
  manifest::Json fallback;
  manifest::Json choices;
  /// The bounds of a number, or of the length of a text, a list or a map.
  std::optional<double> least;
  std::optional<double> most;
};

}  // namespace stalemate::core
