#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "stalemate/records/payload.hpp"

namespace stalemate::core {

/// A structural OpenAPI v3 schema of whole manifests, as a CustomResourceDefinition has it.
class Schema {
 public:
  /// The top-level fields that a write is about.
  enum class Part : std::uint8_t { whole, all_but_status, status };

  /// It takes every document as it is.
  Schema() = default;
  /// Throws std::runtime_error if the JSON is no schema, or has a keyword that is not modelled.
  explicit Schema(std::string_view json);

  bool empty() const { return !root_; }

  /// Drops unknown fields, fills in defaults and validates. The document has no type or metadata,
  /// and for Part::status it is the status itself.
  Result<JsonText> conform(const JsonText& document, Part part) const;
  /// The paths of the fields that conform() would drop from a whole document.
  std::vector<std::string> unknown_fields(const JsonText& document) const;

  struct Node;

 private:
  std::shared_ptr<const Node> root_;
};

}  // namespace stalemate::core
