#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "stalemate/records/payload.hpp"

namespace stalemate::core {

/// An OpenAPI v3 schema of whole manifests: a structural one, as a CustomResourceDefinition has it,
/// or that of a built-in kind.
class Schema {
 public:
  /// The top-level fields that a write is about.
  enum class Part : std::uint8_t { whole, all_but_status, status };
  /// See core/manifests/schema_node.hpp.
  struct Node;

  /// It takes every document as it is.
  Schema() = default;
  /// Throws std::runtime_error if the JSON is no structural schema. Its message names each fault
  /// by a path that starts with `path`.
  explicit Schema(std::string_view json, const std::string& path = "openAPIV3Schema");
  /// `type` is a constant, such as "api.core.v1.Pod". Nothing is read until root() is called.
  static Schema of_built_in_type(std::string_view type);

  bool empty() const { return !root_ && built_in_type_.empty(); }
  bool is_custom() const { return root_ != nullptr; }
  /// Empty for a custom schema.
  std::string_view built_in_type() const { return built_in_type_; }
  /// Null if it is empty.
  const Node* root() const;
  /// The JSON of a custom schema.
  std::string_view text() const { return text_.text(); }

  /// Drops unknown fields, fills in defaults and validates, by a custom schema. The document has no
  /// type or metadata, and for Part::status it is the status itself. A value that is the same in
  /// `before` is not checked again. `name` is the object's, if it is new.
  Result<JsonText> conform(const JsonText& document, Part part, const JsonText* before = nullptr,
                           std::string_view name = {}) const;
  /// Only drops unknown fields and fills in defaults, as for an object that another schema
  /// admitted.
  JsonText coerce(const JsonText& document, Part part) const;

 private:
  std::shared_ptr<const Node> root_;
  JsonText text_;
  std::string_view built_in_type_;
};

}  // namespace stalemate::core
