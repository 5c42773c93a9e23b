#include "kubernetes/strategic_merge.hpp"

#include <algorithm>
#include <map>
#include <vector>

#include <fmt/format.h>

#include "kubernetes/refusal.hpp"
#include "stalemate/core/manifests/schema_node.hpp"

namespace stalemate::api::kubernetes {
namespace {

using SchemaNode = core::Schema::Node;

constexpr std::string_view order_directive = "$setElementOrder/";
constexpr std::string_view removal_directive = "$deleteFromPrimitiveList/";

bool directs(const Json& patch, std::string_view directive) {
  return manifest::member_of(patch, "$patch") == directive;
}

bool has_strategy(const SchemaNode* node, std::string_view strategy) {
  return node != nullptr && node->patch_strategy.find(strategy) != std::string::npos;
}

/// What tells the items of a list apart: the merge key's value, or else the whole item.
std::string identity_of(const Json& item, const std::string& key) {
  if (!key.empty() && !item.contains(key))
    malformed(fmt::format(R"(an item of a list that is merged lacks its "{}")", key));
  return to_text(key.empty() ? item : item[key]);
}

/// The first place of each identity.
using Places = std::map<std::string, std::size_t>;

Places places_in(const Json& list, const std::string& key) {
  Places places;
  for (std::size_t i = 0; i < list.size(); ++i) places.emplace(identity_of(list[i], key), i);
  return places;
}

/// Puts the items that `order` names in its order. Each other item goes before the first of them
/// that it was before in `original`, and else at the end.
void arrange(Json& list, const Places& order, const Places& original, const std::string& key) {
  std::multimap<std::size_t, Json> named;
  std::vector<Json> others;
  for (Json& item : list) {
    if (const std::size_t* place = core::find_in(order, identity_of(item, key))) {
      named.emplace(*place, std::move(item));
    } else {
      others.push_back(std::move(item));
    }
  }
  const auto was_before = [&](const Json& one, const Json& other) {
    const std::size_t* first = core::find_in(original, identity_of(one, key));
    const std::size_t* second = core::find_in(original, identity_of(other, key));
    return first != nullptr && second != nullptr && *first < *second;
  };
  list = Json::array();
  auto other = others.begin();
  for (auto& [place, item] : named) {
    for (; other != others.end() && was_before(*other, item); ++other)
      list.push_back(std::move(*other));
    list.push_back(std::move(item));
  }
  for (; other != others.end(); ++other) list.push_back(std::move(*other));
}

void remove_items(Json& list, const Json& unwanted, const std::string& key) {
  const Places places = places_in(unwanted, key);
  std::erase_if(list.get_ref<Json::array_t&>(),
                [&](const Json& item) { return places.contains(identity_of(item, key)); });
}

/// `order` is null unless a directive gives one.
void merge_list(const SchemaNode& node, Json& list, const Json& patch, const Json& order) {
  const std::string& key = node.merge_key;
  Json deleted = Json::array();
  Json given = Json::array();
  bool replaces = !list.is_array();
  for (const Json& item : patch) {
    if (directs(item, "replace")) {
      replaces = true;
    } else {
      (directs(item, "delete") ? deleted : given).push_back(item);
    }
  }
  // With nothing to merge into, two items may share a key, as two protocols share a port.
  if (replaces) {
    list = Json::array();
    for (const Json& item : given) {
      if (item.is_object())
        merge_strategically(node.items.get(), list.emplace_back(), item);
      else
        list.push_back(item);
    }
    return;
  }
  const Places original = places_in(list, key);
  remove_items(list, deleted, key);
  Places places = places_in(list, key);
  for (const Json& item : given) {
    Json& merged = list[places.emplace(identity_of(item, key), list.size()).first->second];
    if (key.empty())
      merged = item;
    else
      merge_strategically(node.items.get(), merged, item);
  }
  arrange(list, places_in(order.is_null() ? given : order, key), original, key);
}

/// Those that come after the merge.
void follow_directive(const SchemaNode* schema, Json& document, const Json& patch,
                      const std::string& directive) {
  const Json& value = patch[directive];
  if (directive == "$retainKeys") {
    const Places kept = places_in(value, {});
    std::erase_if(document.get_ref<Json::object_t&>(), [&](const auto& member) {
      return !kept.contains(identity_of(member.first, {}));
    });
    return;
  }
  const std::string field = directive.substr(directive.find('/') + 1);
  if (!manifest::member_of(document, field).is_array()) return;
  const SchemaNode* list = schema != nullptr ? schema->child(field) : nullptr;
  if (directive.starts_with(removal_directive)) {
    remove_items(document[field], value, {});
  } else if (list != nullptr && !patch.contains(field)) {
    merge_list(*list, document[field], Json::array(), value);
  }
}

bool is_list_directive(const std::string& key) {
  return key == "$retainKeys" || key.starts_with(order_directive) ||
         key.starts_with(removal_directive);
}

}  // namespace

void merge_strategically(const SchemaNode* schema, Json& document, const Json& patch) {
  if (patch.contains("$patch") && !directs(patch, "replace") && !directs(patch, "delete"))
    malformed("the patch's directive $patch must be replace or delete");
  if (!document.is_object() || patch.contains("$patch")) document = Json::object();
  if (directs(patch, "delete")) return;
  std::vector<std::string> directives;
  for (const auto& [key, value] : patch.items()) {
    if (key == "$patch") continue;
    if (is_list_directive(key)) {
      if (!value.is_array()) malformed(fmt::format("the patch's directive {} must be a list", key));
      directives.push_back(key);
      continue;
    }
    const SchemaNode* child = schema != nullptr ? schema->child(key) : nullptr;
    if (value.is_null()) {
      document.erase(key);
    } else if (value.is_object() &&
               (child == nullptr || child->form != SchemaNode::Form::raw_json)) {
      if (has_strategy(child, "replace")) document.erase(key);
      merge_strategically(child, document[key], value);
    } else if (value.is_array() && has_strategy(child, "merge")) {
      const Json& order = manifest::member_of(patch, std::string(order_directive) + key);
      merge_list(*child, document[key], value, order);
    } else {
      document[key] = value;
    }
  }
  for (const std::string& directive : directives)
    follow_directive(schema, document, patch, directive);
}

}  // namespace stalemate::api::kubernetes
