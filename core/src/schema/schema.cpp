#include <fmt/format.h>

#include "schema/parts.hpp"

namespace stalemate::core {
namespace schema {
namespace {

constexpr std::size_t most_faults_shown = 100;

/// The stored form has no type and no metadata, and each resource is taken to have them.
Json as_manifest(const JsonText& document, Schema::Part part, std::string_view name) {
  Json json = Json::parse(document.text().empty() ? "{}" : document.text(), nullptr, false);
  if (!json.is_object()) manifest::invalid("its content must be a JSON object");
  if (part == Schema::Part::status) return Json::object({{"status", std::move(json)}});
  json["metadata"] = Json::object();
  manifest::put_if_set(json["metadata"], "name", name);
  return json;
}

/// The root, without the demand for fields that are not in `part`.
Node narrowed(Node root, Schema::Part part) {
  ValueRules rules = part == Schema::Part::status ? ValueRules() : *root.rules;
  std::erase_if(rules.required, [part](const std::string& key) {
    return key == "apiVersion" || key == "kind" || (key == "status" && part != Schema::Part::whole);
  });
  root.rules = std::make_shared<const ValueRules>(std::move(rules));
  return root;
}

}  // namespace

void Faults::add(const std::string& path, std::string_view rule, std::string_view detail) {
  if (++count_ > most_faults_shown) return;
  text_ += fmt::format("{}{}: {}{}{}", text_.empty() ? "" : "; ", path.empty() ? "<nil>" : path,
                       rule, detail.empty() ? "" : ": ", detail);
}

void Faults::add_invalid(const std::string& path, const Json& value, std::string_view detail) {
  const std::string shown = manifest::dump(value.is_structured() ? Json(value.type_name()) : value);
  add(path, "Invalid value", fmt::format("{:.60}: {}", shown, detail));
}

void Faults::raise() const {
  if (!empty()) manifest::invalid(text_);
}

}  // namespace schema

using manifest::Json;

Schema::Schema(std::string_view json, const std::string& path) : text_(std::string(json)) {
  Json parsed = Json::parse(json, nullptr, false);
  if (!parsed.is_object()) manifest::malformed("a schema must be a JSON object");
  manifest::normalise(parsed, *schema::built_in_node(schema::schema_type), path);
  schema::Reading faults;
  schema::check_structural(parsed, path, faults);
  root_ = schema::read_custom_node(parsed, path, true, faults);
  faults.raise();
}

Schema Schema::of_built_in_type(std::string_view type) {
  Schema built_in;
  built_in.built_in_type_ = type;
  return built_in;
}

const Schema::Node* Schema::root() const {
  return built_in_type_.empty() ? root_.get() : schema::built_in_node(built_in_type_).get();
}

JsonText Schema::coerce(const JsonText& document, Part part) const {
  if (!root_) return document;
  Json json = schema::as_manifest(document, part, {});
  manifest::prune_and_default(json, *root_);
  if (part == Part::status) return manifest::to_json_text(json.value("status", Json::object()));
  if (part == Part::all_but_status) json.erase("status");
  json.erase("metadata");
  return manifest::to_json_text(json);
}

Result<JsonText> Schema::conform(const JsonText& document, Part part, const JsonText* before,
                                 std::string_view name) const try {
  if (!root_) return document;
  Json json = schema::as_manifest(document, part, name);
  manifest::drop_unknown_fields(json, *root_);
  schema::fill_defaults(json, *root_);
  if (part == Part::all_but_status) json.erase("status");
  if (part == Part::status) json = Json::object({{"status", json.value("status", Json::object())}});

  Json old;
  if (before != nullptr && (part != Part::status || !before->text().empty())) {
    old = schema::as_manifest(*before, part, name);
    schema::fill_defaults(old, *root_);
  }
  schema::Faults faults;
  // No status at all breaks none of the rules for one.
  if (part != Part::status || !document.text().empty())
    schema::validate(json, schema::narrowed(*root_, part), old.is_null() ? nullptr : &old, "",
                     faults);
  faults.raise();
  json.erase("metadata");
  return manifest::to_json_text(part == Part::status ? json["status"] : json);
} catch (const manifest::Rejection& rejection) {
  return rejection.error();
}

}  // namespace stalemate::core
