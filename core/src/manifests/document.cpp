#include "stalemate/core/manifests/document.hpp"

#include <limits>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace stalemate::core::manifest {
namespace {

bool is_set(const Json& value) {
  if (value.is_string()) return !value.get_ref<const std::string&>().empty();
  return !value.empty() && value != 0 && value != false;
}

}  // namespace

void wrong_type(const std::string& message) {
  throw WrongType(message);
}

void malformed(const std::string& message) {
  throw Rejection(Code::corrupt, message);
}

void invalid(const std::string& message) {
  throw Rejection(Code::invalid, message);
}

void not_modelled(const std::string& feature) {
  throw Rejection(Code::unimplemented, feature + " is not modelled by this server");
}

Document::Document(Json json, std::string path) : json_(std::move(json)), path_(std::move(path)) {
  if (json_.is_null()) json_ = Json::object();
  if (!json_.is_object()) wrong_type((path_.empty() ? "the body" : path_) + " must be an object");
  for (auto member = json_.begin(); member != json_.end();) {
    member = member->is_null() ? json_.erase(member) : std::next(member);
  }
}

std::string Document::path_to(const std::string& key) const {
  return path_.empty() ? key : path_ + "." + key;
}

Json Document::take(const char* key) {
  const auto found = json_.find(key);
  if (found == json_.end()) return nullptr;
  Json value = std::move(*found);
  json_.erase(found);
  return value;
}

Json Document::take_typed(const char* key, Json::value_t type, const char* noun) {
  Json value = take(key);
  if (value.is_null()) value = type;
  if (value.type() != type) wrong_type(fmt::format("{} must be {}", path_to(key), noun));
  return value;
}

std::string Document::take_text(const char* key, std::string fallback) {
  auto text = take_typed(key, Json::value_t::string, "a string").get<std::string>();
  return text.empty() ? std::move(fallback) : std::move(text);
}

std::size_t Document::take_choice(const char* key, const std::vector<std::string_view>& choices) {
  const std::string text = take_text(key, std::string(choices.front()));
  const auto found = std::ranges::find(choices, text);
  if (found == choices.end()) {
    invalid(fmt::format(R"({}: Unsupported value: "{}": this server takes {})", path_to(key), text,
                        fmt::join(choices, ", ")));
  }
  return found - choices.begin();
}

bool Document::take_flag(const char* key) {
  return take_typed(key, Json::value_t::boolean, "true or false").get<bool>();
}

std::int64_t Document::take_integer(const char* key, std::int64_t fallback, std::int64_t largest) {
  const Json value = take(key);
  if (value.is_null()) return fallback;
  const bool fits = value.is_number_unsigned()
                        ? value.get<std::uint64_t>() <= static_cast<std::uint64_t>(largest)
                        : value.is_number_integer() && value >= -largest && value <= largest;
  if (!fits) wrong_type(fmt::format("{} must be an integer of at most {}", path_to(key), largest));
  return value.get<std::int64_t>();
}

int Document::take_int(const char* key, int fallback) {
  return static_cast<int>(take_integer(key, fallback, std::numeric_limits<int>::max() - 1));
}

std::int64_t Document::take_long(const char* key) {
  // Room is left for the core to count on from it.
  return take_integer(key, 0, std::numeric_limits<std::int64_t>::max() / 2);
}

Labels Document::take_map(const char* key) {
  Labels map;
  const Json members = take_typed(key, Json::value_t::object, "an object");
  for (const auto& [name, value] : members.items()) {
    if (!value.is_string() && !value.is_null()) {
      wrong_type(fmt::format("{}.{} must be a string", path_to(key), name));
    }
    map.emplace(name, value.is_null() ? "" : value.get<std::string>());
  }
  return map;
}

std::vector<std::string> Document::take_texts(const char* key) {
  std::vector<std::string> texts;
  for (const Json& item : take_typed(key, Json::value_t::array, "a list")) {
    if (!item.is_string()) wrong_type(path_to(key) + " must be a list of strings");
    texts.push_back(item.get<std::string>());
  }
  return texts;
}

Document Document::take_document(const char* key) {
  return {take(key), path_to(key)};
}

std::vector<Document> Document::take_documents(const char* key) {
  std::vector<Document> documents;
  for (Json& item : take_typed(key, Json::value_t::array, "a list")) {
    documents.emplace_back(std::move(item), fmt::format("{}[{}]", path_to(key), documents.size()));
  }
  return documents;
}

void Document::refuse_if_set(const char* key) {
  if (is_set(take(key))) not_modelled(path_to(key));
}

const Json& member_of(const Json& json, std::string_view key) {
  static const Json none;
  const auto found = json.find(key);
  return found == json.end() ? none : *found;
}

const Json& member_at(const Json& json, std::string_view dotted_path) {
  const std::size_t dot = dotted_path.find('.');
  const Json& first = member_of(json, dotted_path.substr(0, dot));
  return dot == std::string_view::npos ? first : member_at(first, dotted_path.substr(dot + 1));
}

std::string_view text_in(const Json& json) {
  return json.is_string() ? json.get_ref<const std::string&>() : std::string_view();
}

void drop_nulls(Json& json) {
  if (!json.is_structured()) return;
  for (auto item = json.begin(); item != json.end();) {
    drop_nulls(*item);
    item = json.is_object() && item->is_null() ? json.erase(item) : std::next(item);
  }
}

void fill_in(Json& json, const Json& defaults) {
  for (const auto& [key, value] : defaults.items()) json.emplace(key, value);
}

void put_if_set(Json& json, const char* key, Json value) {
  if (is_set(value)) json[key] = std::move(value);
}

std::string dump(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string escape_as_go(std::string_view json) {
  std::string text;
  text.reserve(json.size());
  // U+2028 and U+2029 begin with the last of these bytes.
  const auto may_need_escape = [](char byte) {
    return byte == '<' || byte == '>' || byte == '&' || byte == '\xe2';
  };
  while (!json.empty()) {
    const auto plain = std::ranges::find_if(json, may_need_escape) - json.begin();
    text += json.substr(0, plain);
    json.remove_prefix(plain);
    if (json.empty()) break;
    const bool separator = json.starts_with("\u2028") || json.starts_with("\u2029");
    if (separator) {
      text += json.starts_with("\u2028") ? "\\u2028" : "\\u2029";
    } else if (json[0] == '<' || json[0] == '>' || json[0] == '&') {
      text += fmt::format("\\u{:04x}", static_cast<int>(json[0]));
    } else {
      text += json[0];
    }
    json.remove_prefix(separator ? 3 : 1);
  }
  return text;
}

std::string to_json_string(const std::string& text) {
  const auto is_plain = [](char byte) {
    return byte >= '-' && byte <= 'z' && byte != '<' && byte != '>' && byte != '\\';
  };
  return std::ranges::all_of(text, is_plain) ? '"' + text + '"' : escape_as_go(dump(text));
}

JsonText to_json_text(const Json& json) {
  return json.empty() ? JsonText() : JsonText(escape_as_go(dump(json)));
}

Json from_json_text(const JsonText& text) {
  return text.text().empty() ? Json::object() : Json::parse(text.text());
}

}  // namespace stalemate::core::manifest
