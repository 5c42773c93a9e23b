// No public header includes this folder, so that users need no JSON library.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "stalemate/records/objects.hpp"

namespace stalemate::core::manifest {

using Json = nlohmann::json;

/// Thrown from any depth of reading a manifest.
struct Rejection : std::runtime_error {
  Rejection(Code error_code, const std::string& message)
      : std::runtime_error(message), code(error_code) {}
  Error error() const { return {code, what()}; }

  Code code;
};

/// It is `corrupt` in a whole manifest, and `invalid` in what a patch has made.
struct WrongType : Rejection {
  explicit WrongType(const std::string& message) : Rejection(Code::corrupt, message) {}
};

[[noreturn]] void wrong_type(const std::string& message);
/// `corrupt`: it cannot be read.
[[noreturn]] void malformed(const std::string& message);
/// `invalid`: it can be read, and breaks a rule.
[[noreturn]] void invalid(const std::string& message);
/// `unimplemented`: a real server would take it, and this one has nothing behind it.
[[noreturn]] void not_modelled(const std::string& feature);

/// A JSON object from a client, whose fields are taken out one by one. What is left is the
/// remainder. A null counts as absent, and a wrong type throws a Rejection that names the field.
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
  Labels take_map(const char* key);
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

/// Null if `json` is no object, or lacks that member.
const Json& member_of(const Json& json, std::string_view key);
/// The same for a path such as "spec.nodeName".
const Json& member_at(const Json& json, std::string_view dotted_path);
/// Empty if `json` is not text.
std::string_view text_in(const Json& json);

/// Removes each member that is null, at any depth.
void drop_nulls(Json& json);
/// Adds the members of `defaults` that `json` lacks.
void fill_in(Json& json, const Json& defaults);
/// Sets the member, unless `value` is empty, zero or false.
void put_if_set(Json& json, const char* key, Json value);

/// Compact, with sorted keys. Bytes that are not UTF-8 become U+FFFD.
std::string dump(const Json& json);
/// Escapes as Go does, because revisions are named and compared by their bytes.
std::string escape_as_go(std::string_view json);
/// With its quotes, and escaped in that way.
std::string to_json_string(const std::string& text);
/// An empty object is no text at all, and the other way round.
JsonText to_json_text(const Json& json);
Json from_json_text(const JsonText& text);

}  // namespace stalemate::core::manifest
