#include "apply/shape.hpp"

#include <memory>
#include <set>

#include <fmt/format.h>

#include "apply/field_set.hpp"
#include "stalemate/core/objects/built_in_kinds.hpp"

namespace stalemate::core::manifest {
namespace {

/// Older built-in lists declare only how a strategic merge patch treats them.
bool merges_by_patch_strategy(const Schema::Node& list) {
  return list.list_type.empty() && list.patch_strategy.starts_with("merge");
}

bool has_type(const Json& value, const Schema::Node& node) {
  if (value.is_null() || node.type.empty() || node.form != Schema::Node::Form::plain) return true;
  return node.type == "integer" ? value.is_number() : node.type == value.type_name();
}

}  // namespace

Shape Shape::of(const Kind& kind) {
  static const Schema::Node schemaless = [] {
    const auto& typical = *built_in_schema("v1", "ConfigMap").root()->properties;
    Schema::Node node;
    node.properties = std::make_shared<const Schema::Node::Properties>(
        Schema::Node::Properties{*typical.find("metadata")});
    node.keeps_unknown_fields = true;
    return node;
  }();
  return Shape(kind.schema.empty() ? &schemaless : kind.schema.root());
}

bool Shape::is_set() const {
  return node_ != nullptr && (node_->list_type == "set" ||
                              (merges_by_patch_strategy(*node_) && node_->merge_key.empty()));
}

bool Shape::is_keyed() const {
  return node_ != nullptr && (node_->list_type == "map" ||
                              (merges_by_patch_strategy(*node_) && !node_->merge_key.empty()));
}

std::string Shape::step_to(const Json& item) const {
  if (!is_keyed()) return "v:" + dump(item);
  Json keys = Json::object();
  const auto add = [&](const std::string& key) {
    const Schema::Node* field = node_->items ? node_->items->property(key) : nullptr;
    if (item.contains(key)) {
      keys[key] = item[key];
    } else if (field != nullptr && !field->fallback.is_null()) {
      keys[key] = field->fallback;
    }
  };
  for (const std::string& key : node_->list_keys) add(key);
  if (node_->list_keys.empty()) add(node_->merge_key);
  return "k:" + dump(keys);
}

void Shape::check_items(const Json& list, const std::string& path) const {
  std::set<std::string> seen;
  for (std::size_t i = 0; i < list.size(); ++i) {
    std::string place = fmt::format("[{}]", i);
    if (has_items(list)) {
      const std::string step = step_to(list[i]);
      if (step == "k:{}" || list[i].is_null())
        wrong_type(fmt::format("{}: element {} omits all key fields", path, i));
      place = path_text({step});
      if (!seen.insert(step).second)
        wrong_type(fmt::format("{}: duplicate entries for key {}", path, place));
    }
    item().check(list[i], path + place);
  }
}

void Shape::check(const Json& value, const std::string& path) const {
  if (node_ == nullptr) return;
  if (!has_type(value, *node_))
    wrong_type(fmt::format("{}: expected {}, got {:.60}", path, node_->type, dump(value)));
  if (node_->form != Schema::Node::Form::plain) return;
  if (value.is_array()) check_items(value, path);
  if (!value.is_object()) return;
  for (const auto& [name, inside] : value.items()) {
    const std::string place = fmt::format("{}.{}", path, name);
    if (node_->properties && node_->child(name) == nullptr && !node_->keeps_unknown_fields)
      wrong_type(place + ": field not declared in schema");
    member(name).check(inside, place);
  }
}

}  // namespace stalemate::core::manifest
