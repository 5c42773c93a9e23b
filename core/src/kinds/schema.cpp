// Prunes, defaults and validates documents, in that order.
#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "kinds/schema_node.hpp"

namespace stalemate::core {
namespace {

using manifest::Json;

/// Null if the schema says nothing of that member.
const Schema::Node* node_of_member(const Schema::Node& node, const std::string& key) {
  const auto found = node.properties.find(key);
  return found != node.properties.end() ? found->second.get() : node.element.get();
}

std::string member_path(const std::string& path, const std::string& key) {
  return path.empty() ? key : path + "." + key;
}

/// Calls `visit(value, node, path)` for each item or member that has a node.
template <class Visit>
void for_each_child(Json& value, const Schema::Node& node, const std::string& path, Visit visit) {
  if (value.is_array() && node.type == "array") {
    for (std::size_t i = 0; i < value.size(); ++i)
      visit(value[i], *node.element, fmt::format("{}[{}]", path, i));
  } else if (value.is_object()) {
    for (auto& [key, member] : value.get_ref<Json::object_t&>()) {
      if (const Schema::Node* child = node_of_member(node, key))
        visit(member, *child, member_path(path, key));
    }
  }
}

void prune(Json& value, const Schema::Node& node, const std::string& path,
           std::vector<std::string>& unknown) {
  if (value.is_object()) {
    std::erase_if(value.get_ref<Json::object_t&>(), [&](const auto& member) {
      const Schema::Node* child = node_of_member(node, member.first);
      if (child != nullptr) return member.second.is_null() && !child->nullable;
      if (!node.keeps_unknown_fields) unknown.push_back(member_path(path, member.first));
      return !node.keeps_unknown_fields;
    });
  }
  for_each_child(value, node, path,
                 [&](Json& member, const Schema::Node& child, const std::string& at) {
                   prune(member, child, at, unknown);
                 });
}

/// Defaults inside defaults multiply, so `added` counts their bytes. Throws manifest::Rejection.
void fill_defaults(Json& value, const Schema::Node& node, std::size_t& added) {
  constexpr std::size_t most_added = 1 << 20;
  for (const auto& [key, child] : node.properties) {
    if (!value.is_object() || child->fallback.is_null() ||
        !value.emplace(key, child->fallback).second)
      continue;
    added += key.size() + manifest::dump(child->fallback).size();
    if (added > most_added) manifest::invalid("its defaults come to more than 1 MiB");
  }
  for_each_child(value, node, "",
                 [&](Json& member, const Schema::Node& child, const std::string& /*at*/) {
                   fill_defaults(member, child, added);
                 });
}

bool has_schema_type(const Json& value, const Schema::Node& node) {
  const bool whole = value.is_number() && std::trunc(value.get<double>()) == value.get<double>();
  if (node.int_or_string) return whole || value.is_string();
  return node.type.empty() || (node.type == "integer" ? whole : node.type == value.type_name());
}

double magnitude_of(const Json& value) {
  if (value.is_number()) return value.get<double>();
  if (!value.is_string()) return static_cast<double>(value.size());
  const auto starts_character = [](unsigned char byte) { return (byte & 0xC0U) != 0x80U; };
  return static_cast<double>(
      std::ranges::count_if(value.get_ref<const std::string&>(), starts_character));
}

/// Throws manifest::Rejection.
void check_value(Json& value, const Schema::Node& node, const std::string& path) {
  if (value.is_null() && node.nullable) return;
  const auto reject = [&](const std::string& rule) {
    manifest::invalid(
        fmt::format("{}: Invalid value: {:.60}: {}", path, manifest::dump(value), rule));
  };
  if (!has_schema_type(value, node))
    reject("it must be of type " + (node.int_or_string ? "integer or string" : node.type));
  if (!node.choices.empty() && std::count(node.choices.begin(), node.choices.end(), value) == 0)
    reject("it must be one of " + manifest::dump(node.choices));
  const char* const measure = value.is_number() ? "it" : "its length";
  if (node.least && magnitude_of(value) < *node.least)
    reject(fmt::format("{} must be at least {}", measure, *node.least));
  if (node.most && magnitude_of(value) > *node.most)
    reject(fmt::format("{} must be at most {}", measure, *node.most));
  for (const std::string& key : node.required) {
    if (value.is_object() && !value.contains(key))
      manifest::invalid(member_path(path, key) + ": Required value");
  }
  for_each_child(value, node, path, check_value);
}

/// The root, with only the fields of `part`. The type and the metadata have rules of their own.
Schema::Node narrowed(Schema::Node root, Schema::Part part) {
  const auto is_left_out = [part](const std::string& key) {
    if (key == "status") return part == Schema::Part::all_but_status;
    return part == Schema::Part::status || key == "apiVersion" || key == "kind" ||
           key == "metadata";
  };
  std::erase_if(root.properties, [&](const auto& property) { return is_left_out(property.first); });
  std::erase_if(root.required, is_left_out);
  return root;
}

}  // namespace

Result<JsonText> Schema::conform(const JsonText& document, Part part) const {
  if (!root_) return document;
  const Node root = narrowed(*root_, part);
  Json json = Json::parse(document.text().empty() ? "{}" : document.text(), nullptr, false);
  if (!json.is_object()) return Error{Code::invalid, "its content must be a JSON object"};
  if (part == Part::status) json = Json::object({{"status", std::move(json)}});
  std::vector<std::string> dropped;
  prune(json, root, "", dropped);
  try {
    std::size_t added = 0;
    fill_defaults(json, root, added);
    check_value(json, root, "");
  } catch (const manifest::Rejection& rejection) {
    return rejection.error();
  }
  return manifest::to_json_text(part == Part::status ? json["status"] : json);
}

std::vector<std::string> Schema::unknown_fields(const JsonText& document) const {
  std::vector<std::string> unknown;
  Json json = manifest::from_json_text(document);
  if (root_) prune(json, narrowed(*root_, Part::whole), "", unknown);
  return unknown;
}

}  // namespace stalemate::core
