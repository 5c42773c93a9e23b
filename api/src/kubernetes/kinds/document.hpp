#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "http/json.hpp"
#include "stalemate/records/objects.hpp"

namespace stalemate::api::kubernetes {

/// A JSON object from a client, whose fields are taken out one by one. What is left is the
/// remainder. A null counts as absent, and a wrong type throws a Refusal that names the field.
class Document {
 public:
  Document(Json json, std::string path);

  bool has(const char* key) const { return json_.contains(key); }
  std::string path_to(const std::string& key) const;

  std::string take_text(const char* key, std::string fallback = {});
  /// One of `choices`, of which the first is the default. Returns its place among them.
  std::size_t take_choice(const char* key, const std::vector<std::string_view>& choices);
  bool take_flag(const char* key);
  int take_int(const char* key, int fallback = 0);
  std::int64_t take_long(const char* key);
  core::Labels take_map(const char* key);
  std::vector<std::string> take_texts(const char* key);
  Document take_document(const char* key);
  std::vector<Document> take_documents(const char* key);
  /// Of any type; null if absent.
  Json take(const char* key);

  /// Refuses the field by name, unless it is absent, empty, zero or false.
  void refuse_if_set(const char* key);

  Json& left() { return json_; }

 private:
  Json take_typed(const char* key, Json::value_t type, const char* noun);
  std::int64_t take_integer(const char* key, std::int64_t fallback, std::int64_t largest);

  Json json_;
  std::string path_;
};

/// Removes each member that is null, at any depth.
void drop_nulls(Json& json);
/// Adds the members of `defaults` that `json` lacks.
void fill_in(Json& json, const Json& defaults);
/// Sets the member, unless `value` is empty, zero or false.
void put_if_set(Json& json, const char* key, Json value);

/// Escapes as Go does, because revisions are named and compared by their bytes.
std::string escape_as_go(std::string_view json);
/// An empty object is no text at all, and the other way round.
core::JsonText to_json_text(const Json& json);
Json from_json_text(const core::JsonText& text);

}  // namespace stalemate::api::kubernetes
