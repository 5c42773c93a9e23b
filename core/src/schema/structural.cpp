// Which schemas a CustomResourceDefinition may have.
#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "schema/parts.hpp"

namespace stalemate::core::schema {
namespace {

using manifest::member_of;

constexpr const char* int_or_string_key = "x-kubernetes-int-or-string";
constexpr const char* preserve_key = "x-kubernetes-preserve-unknown-fields";
constexpr const char* embedded_key = "x-kubernetes-embedded-resource";
constexpr const char* list_type_key = "x-kubernetes-list-type";
constexpr const char* list_keys_key = "x-kubernetes-list-map-keys";
constexpr const char* map_type_key = "x-kubernetes-map-type";

std::string property_path(const std::string& path, std::string_view name) {
  return fmt::format("{}.properties[{}]", path, name);
}

void check_choice(const Json& json, const char* key, const Json& choices, const std::string& path,
                  Faults& faults) {
  const Json& value = member_of(json, key);
  if (value.is_null() || std::count(choices.begin(), choices.end(), value) > 0) return;
  faults.add(member_path(path, key), "Unsupported value",
             fmt::format("{}: supported values: {}", value.dump(), choices.dump()));
}

void check_keywords(const Json& json, const std::string& path, Faults& faults) {
  for (const char* key : {"$ref", "$schema", "id", "definitions", "dependencies",
                          "patternProperties", "additionalItems", "uniqueItems"}) {
    if (json.contains(key)) faults.add(member_path(path, key), "Forbidden", "it is not supported");
  }
  check_choice(json, "type", {"array", "boolean", "integer", "number", "object", "string"}, path,
               faults);
  if (member_of(json, "items").is_array())
    faults.add(path + ".items", "Forbidden", "items must be one schema, and not a list");
  const Json& others = member_of(json, "additionalProperties");
  if (json.contains("properties") && !others.is_null() && others != true)
    faults.add(path + ".additionalProperties", "Forbidden", "it cannot stand beside properties");
  const Json& rules = member_of(json, "x-kubernetes-validations");
  for (std::size_t i = 0; i < rules.size(); ++i) {
    if (member_of(rules[i], "rule") == "")
      faults.add(item_path(path + ".x-kubernetes-validations", i) + ".rule", "Required value");
  }
  if (member_of(json, preserve_key) == false)
    faults.add_invalid(member_path(path, preserve_key), false, "must be true or undefined");
}

void check_list_keys(const Json& json, const std::string& path, Faults& faults) {
  const Json& items = member_of(json, "items");
  if (member_of(items, "type") != "object")
    return faults.add_invalid(path + ".items.type", member_of(items, "type"), "must be object");
  const Json& keys = member_of(json, list_keys_key);
  const Json& required = member_of(items, "required");
  if (std::set<Json>(keys.begin(), keys.end()).size() != keys.size())
    faults.add_invalid(member_path(path, list_keys_key), keys, "must not have duplicates");
  for (const Json& key : keys) {
    const Json& property = member_of(member_of(items, "properties"), key.get<std::string>());
    const std::string at = property_path(path + ".items", key.get<std::string>());
    const Json& type = member_of(property, "type");
    if (property.is_null()) {
      faults.add_invalid(member_path(path, list_keys_key), keys, "must name properties of an item");
      continue;
    }
    if (type == "object" || type == "array")
      faults.add_invalid(at + ".type", type, "a key of a list must be a scalar");
    if (!property.contains("default") && std::count(required.begin(), required.end(), key) == 0)
      faults.add(at + ".default", "Required value",
                 "a key of a list needs it, or must be required");
    if (property.contains("nullable"))
      faults.add(at + ".nullable", "Forbidden", "a key of a list cannot be null");
  }
}

void check_merging(const Json& json, const std::string& path, Faults& faults) {
  check_choice(json, list_type_key, {"atomic", "set", "map"}, path, faults);
  check_choice(json, map_type_key, Json::array({"atomic", "granular"}), path, faults);
  const Json& type = member_of(json, "type");
  if (json.contains(list_type_key) && type != "array")
    faults.add_invalid(path + ".type", type, "must be array if there is a list type");
  if (json.contains(map_type_key) && type != "object")
    faults.add_invalid(path + ".type", type, "must be object if there is a map type");

  const Json& list_type = member_of(json, list_type_key);
  const Json& items = member_of(json, "items");
  if (list_type == "map" && !json.contains(list_keys_key))
    faults.add(member_path(path, list_keys_key), "Required value", "the list type is map");
  if (list_type != "map" && json.contains(list_keys_key)) {
    faults.add(member_path(path, list_type_key),
               list_type.is_null() ? "Required value" : "Invalid value",
               "must be map if the list has keys");
  }
  if (list_type == "map") check_list_keys(json, path, faults);
  if ((list_type == "map" || list_type == "set") && items.contains("nullable"))
    faults.add(path + ".items.nullable", "Forbidden", "an item of a set or a map cannot be null");
  if (list_type != "set" || !items.is_object()) return;
  const bool is_list = member_of(items, "type") == "array";
  const char* const key = is_list ? list_type_key : map_type_key;
  if ((is_list || member_of(items, "type") == "object") &&
      items.value(key, is_list ? "atomic" : "granular") != "atomic")
    faults.add_invalid(member_path(path + ".items", key), member_of(items, key), "must be atomic");
}

void check_resource(const Json& json, const std::string& path, bool is_root, Faults& faults) {
  const Json& type = member_of(json, "type");
  if (!type.is_null() && type != "object")
    faults.add_invalid(path + ".type", type, "must be object for a resource");
  if (json.contains("additionalProperties"))
    faults.add(path + ".additionalProperties", "Forbidden", "a resource cannot be a map");
  if (is_root && json.contains("nullable"))
    faults.add(path + ".nullable", "Forbidden", "the root cannot be null");
  const Json& properties = member_of(json, "properties");
  if (!is_root && properties.empty() && !json.contains(preserve_key))
    faults.add(path + ".properties", "Required value", "an embedded resource needs some");
  for (const std::string_view name : {"apiVersion", "kind", "metadata"}) {
    const Json& property = member_of(properties, name);
    const std::string wanted = name == "metadata" ? "object" : "string";
    if (!property.is_null() && member_of(property, "type") != wanted) {
      faults.add_invalid(property_path(path, name) + ".type", member_of(property, "type"),
                         "must be " + wanted);
    }
  }
  Json metadata = member_of(properties, "metadata");
  if (!is_root || metadata.is_null()) return;
  for (const char* name : {"name", "generateName"})
    metadata.emplace("properties", Json::object()).first->erase(name);
  if (metadata["properties"].empty()) metadata.erase("properties");
  metadata.erase("type");
  if (!metadata.empty())
    faults.add(property_path(path, "metadata"), "Forbidden",
               "it may restrict only name and generateName");
}

void check_alternatives(const Json& json, const std::string& path, Faults& faults);

/// Below allOf, anyOf, oneOf or not, a schema may only restrict values.
void check_restriction(const Json& json, const std::string& path, Faults& faults) {
  check_keywords(json, path, faults);
  for (const auto& [key, value] : json.items()) {
    if (key.starts_with("x-kubernetes-") || key == "type" || key == "default" || key == "title" ||
        key == "description" || key == "nullable" || key == "additionalProperties")
      faults.add(member_path(path, key), "Forbidden", "must be absent to be structural");
  }
  for (const auto& [name, property] : member_of(json, "properties").items())
    check_restriction(property, property_path(path, name), faults);
  if (member_of(json, "items").is_object())
    check_restriction(json["items"], path + ".items", faults);
  check_alternatives(json, path, faults);
}

void check_alternatives(const Json& json, const std::string& path, Faults& faults) {
  static const Json either_type = Json::parse(R"([{"type":"integer"},{"type":"string"}])");
  for (const std::string_view key : {"allOf", "anyOf", "oneOf"}) {
    const Json& list = member_of(json, key);
    if (key == "anyOf" && list == either_type) continue;
    for (std::size_t i = 0; i < list.size(); ++i)
      check_restriction(list[i], item_path(member_path(path, key), i), faults);
  }
  if (json.contains("not")) check_restriction(json["not"], path + ".not", faults);
}

void check_node(const Json& json, const std::string& path, bool is_root, Faults& faults) {
  check_keywords(json, path, faults);
  check_merging(json, path, faults);
  const bool either = json.contains(int_or_string_key);
  const bool is_embedded = json.contains(embedded_key);
  if (!json.contains("type") && (is_embedded || (!either && !json.contains(preserve_key))))
    faults.add(path + ".type", "Required value", "each field must have a type");
  for (const char* key : {preserve_key, embedded_key}) {
    if (either && json.contains(key))
      faults.add_invalid(member_path(path, key), true, "must be false for an int-or-string");
  }
  if (member_of(json, "type") == "array" && !json.contains("items"))
    faults.add(path + ".items", "Required value", "must be specified");
  if (is_root || is_embedded) check_resource(json, path, is_root, faults);

  for (const auto& [name, property] : member_of(json, "properties").items())
    check_node(property, property_path(path, name), false, faults);
  for (const char* key : {"items", "additionalProperties"}) {
    if (member_of(json, key).is_object())
      check_node(json[key], member_path(path, key), false, faults);
  }
  check_alternatives(json, path, faults);
}

}  // namespace

void check_structural(const Json& json, const std::string& path, Faults& faults) {
  check_node(json, path, true, faults);
}

}  // namespace stalemate::core::schema
