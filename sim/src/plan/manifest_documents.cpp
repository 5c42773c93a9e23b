// From a file's bytes to the objects in it.
#include "plan/manifest_documents.hpp"

#include <algorithm>
#include <cctype>
#include <sstream>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "plan/yaml.hpp"
#include "stalemate/sim/plan/field_path.hpp"
#include "stalemate/sim/plan/json_values.hpp"
#include "stalemate/sim/plan/manifest_files.hpp"

namespace stalemate::sim {
namespace {

/// A saved scenario holds its objects a few levels down, and must open again.
constexpr int deepest_manifest = deepest_nesting - 8;

void check_json_limits(const nlohmann::json& json, int depth, std::size_t& values, Position at) {
  if (depth > deepest_manifest)
    throw InputError(fmt::format("nested more than {} deep", deepest_manifest), at);
  if (++values > ManifestReader::most_values)
    throw InputError(fmt::format("more than {} values", ManifestReader::most_values), at);
  if (!json.is_structured()) return;
  for (const auto& [key, inner] : json.items()) {
    if (json.is_object()) check_key_length(key, at);
    check_json_limits(inner, depth + 1, values, at);
  }
}

/// JSON that libyaml cannot read: several objects in a row, as jq prints them, and characters that
/// are spelt as two \u escapes. Only each object's first line is known. Empty if it is not JSON.
std::vector<Value> parse_json_objects(std::string_view bytes) try {
  std::vector<Value> documents;
  std::istringstream stream{std::string(bytes)};
  Position position{1, 1};
  std::size_t values = 0;
  for (std::size_t counted = 0; !(stream >> std::ws).eof();) {
    const auto start = static_cast<std::size_t>(stream.tellg());
    position.line += static_cast<std::uint32_t>(
        std::ranges::count(bytes.substr(counted, start - counted), '\n'));
    counted = start;
    nlohmann::json json;
    stream >> json;
    if (!json.is_object()) return {};
    check_json_limits(json, 0, values, position);
    documents.push_back(value_of(json));
    documents.back().set_position(position);
  }
  return documents;
} catch (const nlohmann::json::exception&) {
  return {};
}

bool is_list_of_objects(const Value& document) {
  const Value& kind = document["kind"];
  if (kind.type() != Value::Type::text || !kind.text().ends_with("List")) return false;
  // A custom kind may be called AllowList.
  return kind.text() == "List" || !document["metadata"]["name"].given();
}

void check_depth(const Value& value, int depth) {
  if (depth > deepest_manifest)
    throw InputError(fmt::format("nested more than {} deep", deepest_manifest), value.position());
  for (const Field& field : value.fields()) check_depth(field.value, depth + 1);
}

/// A manifest that `kubectl get` has printed has them, and they were another server's.
void drop_server_fields(Value& object) {
  Value& metadata = std::ranges::find(object.fields(), "metadata", &Field::key)->value;
  for (const char* field :
       {"uid", "resourceVersion", "generation", "creationTimestamp", "selfLink", "managedFields"}) {
    metadata.erase(field);
  }
}

/// What came from JSON has a position only at the top.
void inherit_position(Value& inner, const Value& outer) {
  if (inner.position().line == 0) inner.set_position(outer.position());
}

/// The deepest field of the object that some word of `cause` leads to.
Position position_named_by(const Value& object, std::string_view cause) {
  const auto is_of_path = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("._-/[]").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  Position best = object.position();
  std::size_t best_depth = 0;
  for (const auto* next = cause.begin(); next != cause.end();) {
    const auto* start = std::find_if(next, cause.end(), is_of_path);
    next = std::find_if_not(start, cause.end(), is_of_path);
    const std::string_view word(start, next);
    if (!is_field_path(word) && !object[word].given()) continue;
    std::vector<PathPart> path;
    try {
      path = parse_field_path(word);
    } catch (const InputError&) {
      continue;
    }
    for (; path.size() > best_depth; path.pop_back()) {
      const std::vector<const Value*> values = values_at(object, path);
      if (values.empty() || values.front()->position().line == 0) continue;
      best = values.front()->position();
      best_depth = path.size();
    }
  }
  return best;
}

}  // namespace

std::vector<Value> parse_documents(std::string_view bytes) try {
  return parse_yaml(bytes);
} catch (const InputError& error) {
  if (!std::string_view(error.what()).starts_with("not valid YAML")) throw;
  if (std::vector<Value> objects = parse_json_objects(bytes); !objects.empty()) return objects;
  throw;
}

bool resembles_manifest(const Value& document) {
  if (document.type() == Value::Type::list)
    return std::ranges::any_of(document.fields(), resembles_manifest, &Field::value);
  const auto has = [&](std::string_view key) { return document[key].given(); };
  return (has("apiVersion") && has("kind")) ||
         ((has("apiVersion") || has("kind")) && (has("metadata") || has("spec")));
}

void check_manifest(const Value& object) {
  if (object.type() != Value::Type::record) {
    throw InputError("a manifest is keys and values, with 'apiVersion' and 'kind' among them",
                     object.position());
  }
  const auto check_text = [&](const Value& field, std::string_view path) {
    if (field.type() == Value::Type::text && !field.text().empty()) return;
    const bool needs_quotes = field.given() && field.type() != Value::Type::text &&
                              field.type() != Value::Type::record &&
                              field.type() != Value::Type::list;
    throw InputError(fmt::format("a manifest needs text as its '{}'{}", path,
                                 needs_quotes ? "; put it in quotes" : ""),
                     (field.position().line != 0 ? field : object).position());
  };
  check_text(object["apiVersion"], "apiVersion");
  check_text(object["kind"], "kind");
  const Value& metadata = object["metadata"];
  check_text(metadata["name"], "metadata.name");
  if (const Value& space = metadata["namespace"]; space.given() && space != Value(""))
    check_text(space, "metadata.namespace");
}

void add_objects_of(Value document, std::vector<Value>& objects) {
  if (!is_list_of_objects(document)) {
    check_depth(document, 0);
    objects.push_back(with_scalars_typed(std::move(document)));
    check_manifest(objects.back());
    drop_server_fields(objects.back());
    return;
  }
  const auto items = std::ranges::find(document.fields(), "items", &Field::key);
  if (items == document.fields().end() ||
      (items->value.given() && items->value.type() != Value::Type::list)) {
    throw InputError("a List needs a list of 'items'", document.position());
  }
  const std::string& kind = document["kind"].text();
  for (Field& item : items->value.fields()) {
    Value& object = item.value;
    inherit_position(object, document);
    // An API server's list leaves the type out of its items.
    if (object.type() == Value::Type::record && !object["kind"].given() && kind != "List") {
      object.set("kind", kind.substr(0, kind.size() - std::string_view("List").size()));
      if (!object["apiVersion"].given()) object.set("apiVersion", document["apiVersion"]);
    }
    add_objects_of(std::move(object), objects);
  }
}

std::vector<Value> parse_manifests(std::string_view bytes) {
  std::vector<Value> objects;
  for (Value& document : parse_documents(bytes)) add_objects_of(std::move(document), objects);
  return objects;
}

void order_for_creation(std::vector<Value>& manifests) {
  std::vector<Value> first;
  std::vector<Value> others;
  for (Value& object : manifests) {
    const bool is_needed_by_others =
        object["kind"] == Value("Namespace") || object["kind"] == Value("CustomResourceDefinition");
    (is_needed_by_others ? first : others).push_back(std::move(object));
  }
  std::ranges::move(others, std::back_inserter(first));
  manifests = std::move(first);
}

std::string describe_refusal(const Value& manifest, std::string_view cause) {
  // An API server's message may start by naming the object too.
  constexpr std::string_view end_of_name = "\" is invalid: ";
  if (const std::size_t at = cause.find(end_of_name);
      cause.starts_with(manifest["kind"].text()) && at != std::string_view::npos) {
    cause.remove_prefix(at + end_of_name.size());
  }
  std::string text = fmt::format("{} {}: {}", to_text(manifest["kind"]),
                                 to_text(manifest["metadata"]["name"]), cause);
  // It may become an exception's message, which ends at a zero byte.
  std::ranges::replace(text, '\0', ' ');
  if (manifest.file().empty()) return text;
  return fmt::format("{}:{}: {}", manifest.file(), position_named_by(manifest, cause).line, text);
}

}  // namespace stalemate::sim
