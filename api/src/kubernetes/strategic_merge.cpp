#include "kubernetes/strategic_merge.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include <fmt/core.h>

#include "kubernetes/refusal.hpp"

namespace stalemate::api::kubernetes {
namespace {

constexpr std::string_view order_directive = "$setElementOrder/";
constexpr std::string_view removal_directive = "$deleteFromPrimitiveList/";

/// The member that tells a list's items apart; empty if they are plain values, and none if the
/// list is replaced whole. A list's name is enough to tell, in the kinds that are served.
std::optional<std::string> merge_key_of(std::string_view list, std::string_view parent) {
  static const std::map<std::string_view, std::string> keys{
      {"finalizers", ""},
      {"ownerReferences", "uid"},
      {"conditions", "type"},
      {"containers", "name"},
      {"initContainers", "name"},
      {"env", "name"},
      {"volumes", "name"},
      {"imagePullSecrets", "name"},
      {"volumeMounts", "mountPath"},
      {"volumeDevices", "devicePath"},
      {"hostAliases", "ip"},
      {"podIPs", "ip"},
      {"topologySpreadConstraints", "topologyKey"}};
  if (list == "ports") return parent == "spec" ? "port" : "containerPort";
  const auto found = keys.find(list);
  return found == keys.end() ? std::nullopt : std::optional(found->second);
}

const Json& identity_of(const Json& item, const std::string& key) {
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): items live in their lists.
  if (key.empty()) return item;
  if (!item.is_object() || !item.contains(key)) {
    malformed(fmt::format(R"(an item of a list that is merged lacks its "{}")", key));
  }
  return item[key];
}

std::size_t place_in(const Json& list, const Json& item, const std::string& key) {
  const auto same = [&](const Json& other) {
    return identity_of(other, key) == identity_of(item, key);
  };
  return std::find_if(list.begin(), list.end(), same) - list.begin();
}

bool directs(const Json& patch, std::string_view directive) {
  return patch.is_object() && patch.contains("$patch") && patch["$patch"] == directive;
}

/// Puts the items that `order` names in its order. Each other item goes before the first of them
/// that it was before in `original`, and else at the end.
void arrange(Json& list, const Json& order, const Json& original, const std::string& key) {
  Json arranged = Json::array();
  std::vector<bool> placed(list.size());
  const auto place = [&](std::size_t index) {
    if (index >= list.size() || placed[index]) return;
    placed[index] = true;
    arranged.push_back(list[index]);
  };
  for (const Json& named : order) {
    const std::size_t was = place_in(original, named, key);
    for (std::size_t i = 0; i < was && was < original.size(); ++i) {
      if (place_in(order, original[i], key) == order.size())
        place(place_in(list, original[i], key));
    }
    place(place_in(list, named, key));
  }
  for (std::size_t i = 0; i < list.size(); ++i) place(i);
  list = std::move(arranged);
}

void merge_object(Json& document, const Json& patch, std::string_view name);

void merge_list(Json& list, const Json& patch, std::string_view name, const std::string& key) {
  // Matching items up takes time that grows with the cube of their number.
  constexpr std::size_t most_items = 200;
  const auto replaces = [](const Json& item) {
    return directs(item, "replace") && item.size() == 1;
  };
  if (!list.is_array() || std::any_of(patch.begin(), patch.end(), replaces)) list = Json::array();
  if (list.size() + patch.size() > most_items)
    not_modelled(fmt::format("merging more than {} {}", most_items, name));
  const Json original = list;
  Json order = Json::array();
  for (const Json& item : patch) {
    if (replaces(item)) continue;
    const std::size_t index = place_in(list, item, key);
    if (directs(item, "delete")) {
      if (index < list.size()) list.erase(index);
      continue;
    }
    order.push_back(item);
    if (key.empty()) {
      list[index] = item;
    } else {
      merge_object(list[index], item, name);
    }
  }
  arrange(list, order, original, key);
}

/// Those that come after the merge.
void follow_directive(Json& document, const std::string& directive, const Json& value,
                      std::string_view name) {
  if (directive == "$patch") return;
  const bool orders = directive.starts_with(order_directive);
  if (!value.is_array() ||
      !(orders || directive.starts_with(removal_directive) || directive == "$retainKeys")) {
    malformed(fmt::format("the patch's directive {} is unknown, or is not a list", directive));
  }
  const auto names = [&](const Json& item) {
    return std::find(value.begin(), value.end(), item) != value.end();
  };
  if (directive == "$retainKeys") {
    std::erase_if(document.get_ref<Json::object_t&>(),
                  [&](const auto& member) { return !names(member.first); });
    return;
  }
  const std::string field = directive.substr(directive.find('/') + 1);
  if (!document.contains(field) || !document[field].is_array()) return;
  Json& list = document[field];
  if (!orders) {
    std::erase_if(list.get_ref<Json::array_t&>(), names);
  } else if (const auto key = merge_key_of(field, name); key && value.size() <= list.size()) {
    arrange(list, value, Json(list), *key);
  }
}

void merge_object(Json& document, const Json& patch, std::string_view name) {
  if (patch.contains("$patch") && !directs(patch, "replace") && !directs(patch, "delete")) {
    malformed("the patch's directive $patch must be replace or delete");
  }
  if (!document.is_object() || patch.contains("$patch")) document = Json::object();
  if (directs(patch, "delete")) return;
  for (const auto& [key, value] : patch.items()) {
    if (key.starts_with('$')) continue;
    const std::optional<std::string> merge_key = merge_key_of(key, name);
    if (value.is_null()) {
      document.erase(key);
    } else if (value.is_object()) {
      merge_object(document[key], value, key);
    } else if (value.is_array() && merge_key) {
      merge_list(document[key], value, key, *merge_key);
    } else {
      document[key] = value;
    }
  }
  for (const auto& [key, value] : patch.items()) {
    if (key.starts_with('$')) follow_directive(document, key, value, name);
  }
}

}  // namespace

void merge_strategically(Json& document, const Json& patch) {
  merge_object(document, patch, {});
}

}  // namespace stalemate::api::kubernetes
