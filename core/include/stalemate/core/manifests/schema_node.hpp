// The inside of a Schema, for code that walks a manifest beside it.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "stalemate/core/manifests/document.hpp"
#include "stalemate/core/objects/schema.hpp"

namespace stalemate::core {

/// What only validation reads, such as bounds and patterns.
struct ValueRules;

/// The description of one value. The root describes a whole manifest, with its type and metadata.
struct Schema::Node {
  using Pointer = std::shared_ptr<const Node>;
  using Properties = std::map<std::string, Pointer, std::less<>>;

  /// The built-in types that have a JSON form and a protobuf form of their own.
  enum class Form : std::uint8_t {
    plain,
    time,
    micro_time,
    quantity,
    int_or_string,
    raw_json,
    schema_or_flag,
    schema_or_schemas,
    schema_or_names
  };

  /// "object", "array", "string", "integer", "number" or "boolean". Empty for any.
  std::string type;
  std::string format;
  Form form = Form::plain;
  /// Null unless it is an object with named members.
  std::shared_ptr<const Properties> properties;
  /// Of the members of a map: `additionalProperties`.
  Pointer values;
  Pointer items;
  /// The default, or null. In a built-in type it is often Go's zero value.
  manifest::Json fallback;
  bool nullable = false;
  bool keeps_unknown_fields = false;
  /// It has `apiVersion`, `kind` and `metadata`, which are among its properties.
  bool is_resource = false;

  /// "atomic", "set" or "map". Empty if the schema does not say.
  std::string list_type;
  std::vector<std::string> list_keys;
  /// Server-side apply treats this object as one value.
  bool is_atomic_map = false;
  /// Such as "merge", "replace" or "merge,retainKeys".
  std::string patch_strategy;
  std::string merge_key;

  bool is_built_in = false;
  /// In Go it is a pointer, so its zero value differs from its absence.
  bool is_pointer = false;
  /// Its protobuf field number, after those of the messages that JSON inlines.
  std::vector<int> field_numbers;

  /// Null for a built-in type, whose rules are code.
  std::shared_ptr<const ValueRules> rules;

  /// Null if no property has that name.
  const Node* property(std::string_view name) const {
    if (!properties) return nullptr;
    const auto found = properties->find(name);
    return found == properties->end() ? nullptr : found->second.get();
  }
  /// The property, or else the values of a map. Null if the schema says nothing of that member.
  const Node* child(std::string_view name) const {
    const Node* named = property(name);
    return named != nullptr ? named : values.get();
  }
};

namespace manifest {

/// Removes the members that the schema does not know, and returns their paths.
std::vector<std::string> drop_unknown_fields(Json& value, const Schema::Node& node);

/// The same for a custom schema, and then fills in its defaults, as far as their limit allows.
void prune_and_default(Json& value, const Schema::Node& node);

/// Gives a value of a built-in type the form in which Kubernetes would return it: unknown and empty
/// fields go, fields that Go always writes appear, and times and quantities become canonical.
/// Throws WrongType, whose message starts with `path`.
void normalise(Json& value, const Schema::Node& node, const std::string& path = {});

/// Such as "1536Mi" for "1.5Gi". It is rounded up to a multiple of 10 to the power `finest`. Empty
/// if the text is no quantity.
std::optional<std::string> canonical_quantity(std::string_view text, int finest = -9);

}  // namespace manifest
}  // namespace stalemate::core
