#pragma once

#include <string>
#include <string_view>

#include "stalemate/core/manifests/schema_node.hpp"
#include "stalemate/core/objects/kind.hpp"

namespace stalemate::core::manifest {

/// What a schema says of how a value divides into fields that can have different managers. Where
/// it says nothing, an object divides into its members, and a list is one value.
class Shape {
 public:
  explicit Shape(const Schema::Node* node) : node_(node) {}
  /// Of a whole manifest. Its metadata has the same shape in every kind.
  static Shape of(const Kind& kind);

  bool has_members(const Json& value) const {
    return value.is_object() && (node_ == nullptr || !node_->is_atomic_map);
  }
  bool has_items(const Json& value) const { return value.is_array() && (is_set() || is_keyed()); }
  /// Whether the schema names this member, as a struct does and a map does not.
  bool declares(std::string_view name) const {
    return node_ != nullptr && node_->property(name) != nullptr;
  }
  Shape member(std::string_view name) const {
    return Shape(node_ != nullptr ? node_->child(name) : nullptr);
  }
  Shape item() const { return Shape(node_ != nullptr ? node_->items.get() : nullptr); }

  /// The step of a FieldPath that leads to this item of a list that has_items().
  std::string step_to(const Json& item) const;

  /// Throws WrongType for an undeclared field, a value of the wrong type, or an item whose key is
  /// missing or repeated.
  void check(const Json& value, const std::string& path) const;

 private:
  bool is_set() const;
  bool is_keyed() const;
  void check_items(const Json& list, const std::string& path) const;

  /// Null if nothing is known.
  const Schema::Node* node_;
};

}  // namespace stalemate::core::manifest
