#include "samples/edits.hpp"

#include <algorithm>
#include <map>

#include <re2/re2.h>

#include "samples/values.hpp"
#include "stalemate/core/manifests/schema_node.hpp"
#include "stalemate/core/objects/built_in_kinds.hpp"

namespace stalemate::aimed {
namespace {

/// Optional fields are looked for this deep, and the sample's own at any depth.
constexpr int deepest_addition = 4;
constexpr std::size_t most_edits = 300;

/// The merge patch that turns one document into the other.
Json merge_patch_between(const Json& from, const Json& to) {
  if (!from.is_object() || !to.is_object()) return to;
  Json patch = Json::object();
  for (const auto& [key, value] : from.items()) {
    if (!to.contains(key)) patch[key] = nullptr;
  }
  for (const auto& [key, value] : to.items()) {
    if (!from.contains(key)) {
      patch[key] = value;
    } else if (from[key] != value) {
      patch[key] = merge_patch_between(from[key], value);
    }
  }
  return patch;
}

/// A made-up value there would name something that does not exist, or set a deadline, which a fault
/// may rightly cause to be missed.
bool is_left_alone(const std::string& name) {
  static const RE2 left_alone(
      R"(name|namespace|kind|key|group|apiVersion|apiGroup|schedule|timeZone|selector|managedBy)"
      R"(|.*(Name|Names|Namespace|Ref|Refs|Secret|Secrets|Class|Selector|Seconds)|(?i:.*(deadline|timeout|ttl).*))");
  return name != "nodeSelector" && RE2::FullMatch(name, left_alone);
}

/// Another value for one place in a manifest.
struct Variant {
  /// Null if the field is to go.
  Json value;
  int depth = 0;
  bool adds = false;
  bool scales = false;
};
using Variants = std::vector<Variant>;

class Editor {
 public:
  explicit Editor(const Json& schema) : guards_(schema) {}

  /// `value` is null if the sample leaves the field out.
  Variants variants(const Json& value, const Json& schema, const std::string& path,
                    int depth) const {
    if (guards_.covers(path) ||
        (value.is_null() && (depth > deepest_addition || guards_.covers_part_of(path))))
      return {};
    const std::string type = schema.is_object() ? schema.value("type", "") : "";
    if (value.is_object() || (value.is_null() && type == "object"))
      return of_object(value, schema, path, depth);
    if (value.is_array() || (value.is_null() && type == "array"))
      return of_list(value, schema, path, depth);
    Variants found;
    const std::string name = path.substr(path.rfind('.') + 1);
    for (Json& other : other_values(value, schema, name))
      found.push_back(
          {std::move(other), depth, value.is_null(), is_count(name) && !value.is_null()});
    return found;
  }

 private:
  Variants of_object(const Json& value, const Json& schema, const std::string& path,
                     int depth) const {
    const Json properties = member(schema, "properties");
    const Json required = member(schema, "required");
    const Json whole = value.is_null() ? least_value(schema, "") : value;
    Json names = properties.is_object() ? properties : Json::object();
    names.update(whole);
    Variants found;
    const auto add = [&](const std::string& name, Variant inner) {
      Json changed = whole;
      if (inner.value.is_null()) {
        changed.erase(name);
      } else {
        changed[name] = std::move(inner.value);
      }
      found.push_back(
          {std::move(changed), inner.depth, inner.adds || value.is_null(), inner.scales});
    };
    for (const auto& [name, unused] : names.items()) {
      if (is_left_alone(name) || (depth == 0 && (name == "metadata" || name == "status"))) continue;
      const std::string inner_path = path.empty() ? name : path + "." + name;
      const Json inner_schema =
          properties.contains(name) ? properties[name] : member(schema, "additionalProperties");
      const Json current = value.is_null() ? Json() : member(value, name);
      for (Variant& inner : variants(current, inner_schema, inner_path, depth + 1))
        add(name, std::move(inner));
      const bool is_optional =
          depth > 0 && inner_schema.is_object() && std::ranges::count(required, Json(name)) == 0;
      if (!current.is_null() && is_optional && !guards_.covers(inner_path) &&
          !guards_.covers_part_of(inner_path))
        add(name, {nullptr, depth + 1});
    }
    if (const Json values = member(schema, "additionalProperties");
        values.is_object() && !whole.contains("example"))
      add("example", {least_value(values, "example"), depth, true});
    return found;
  }

  Variants of_list(const Json& value, const Json& schema, const std::string& path,
                   int depth) const {
    const Json items = member(schema, "items");
    if (value.empty()) {
      const Json item = least_value(items, path.substr(path.rfind('.') + 1));
      if (item.empty() || guards_.covers_part_of(path)) return {};
      return {{Json::array({item}), depth + 1, true}};
    }
    Variants found;
    for (Variant& inner : variants(value.front(), items, path, depth + 1)) {
      Json changed = value;
      changed.front() = inner.value;
      if (!value.front().is_object()) {
        changed = value;
        changed.push_back(std::move(inner.value));
      }
      found.push_back({std::move(changed), inner.depth, inner.adds});
    }
    if (value.size() > 1) found.push_back({Json(value.begin(), value.end() - 1), depth});
    return found;
  }

  Guards guards_;
};

}  // namespace

std::vector<Edit> edits_of(const Json& sample, const Json& schema) {
  std::multimap<std::pair<bool, int>, Variant> by_rank;
  for (Variant& one : Editor(schema).variants(sample, schema, "", 0)) {
    // The sample's own fields are those that its author cares about.
    const std::pair rank(!one.scales, one.adds ? 2 * one.depth + 3 : one.depth);
    by_rank.emplace(rank, std::move(one));
  }
  std::vector<Edit> edits;
  for (const auto& [rank, variant] : by_rank) {
    if (edits.size() == most_edits) break;
    if (variant.value == sample) continue;
    edits.push_back({merge_patch_between(sample, variant.value),
                     merge_patch_between(variant.value, sample), variant.adds});
  }
  return edits;
}

Json built_in_schema(const Json& sample) {
  const core::Schema schema =
      core::built_in_schema(sample.value("apiVersion", ""), sample.value("kind", ""));
  const core::Schema::Node* spec = schema.empty() ? nullptr : schema.root()->property("spec");
  if (spec == nullptr || !spec->properties) return nullptr;
  Json fields = Json::object();
  for (const auto& [name, node] : *spec->properties) {
    if (node->type == "boolean" || node->type == "integer") fields[name] = {{"type", node->type}};
  }
  return {{"properties", {{"spec", {{"type", "object"}, {"properties", std::move(fields)}}}}}};
}

}  // namespace stalemate::aimed
