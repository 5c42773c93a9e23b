// Readings of JSON that may have any shape. What is missing or of another type reads as empty.
#pragma once

#include <string>
#include <string_view>

#include "objects/field_errors.hpp"
#include "stalemate/core/manifests/document.hpp"

namespace stalemate::core::manifest {

/// The value that these keys lead to, or null.
template <class... Keys>
const Json& field(const Json& json, std::string_view key, Keys... deeper) {
  if constexpr (sizeof...(deeper) == 0) {
    return member_of(json, key);
  } else {
    return field(member_of(json, key), deeper...);
  }
}

template <class... Keys>
std::string text_field(const Json& json, Keys... keys) {
  return std::string(text_in(field(json, keys...)));
}

inline std::int64_t number_field(const Json& json, std::string_view key,
                                 std::int64_t fallback = 0) {
  const Json& value = field(json, key);
  return value.is_number_integer() ? value.get<std::int64_t>() : fallback;
}

/// Calls `visit(item, path)` for each item of the list `json[key]`. `path` is that of `json`.
template <class Visit>
void for_each_item(const Json& json, const std::string& path, std::string_view key, Visit visit) {
  const Json& list = field(json, key);
  for (std::size_t i = 0; list.is_array() && i < list.size(); ++i)
    visit(list[i], item_path(path + "." + std::string(key), i));
}

/// Calls `edit` for `json[key]` if that is an object, and for each object in it if it is a list.
template <class Edit>
void edit_objects(Json& json, std::string_view key, Edit edit) {
  const auto found = json.find(key);
  if (found == json.end()) return;
  if (found->is_object()) edit(*found);
  for (std::size_t i = 0; found->is_array() && i < found->size(); ++i) {
    if ((*found)[i].is_object()) edit((*found)[i]);
  }
}

/// As fill_in(), but an empty string counts as left out.
inline void set_defaults(Json& json, const Json& defaults) {
  for (const auto& [key, value] : defaults.items()) {
    if (Json& given = json[key]; given.is_null() || given == "") given = value;
  }
}

}  // namespace stalemate::core::manifest
