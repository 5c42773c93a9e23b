// What each version of a definition says for itself.
#include <algorithm>
#include <functional>
#include <limits>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "definitions/defined_kind.hpp"
#include "stalemate/core/manifests/schema_node.hpp"

namespace stalemate::core {
namespace {

using manifest::Json;

/// Kubernetes reports a fault in what all versions share as if the spec had it once.
std::string path_of_version_part(const Json& versions, std::size_t index, std::string_view key) {
  const bool is_shared = std::all_of(versions.begin(), versions.end(), [&](const Json& version) {
    return member_of(version, key) == member_of(versions[index], key);
  });
  if (is_shared) return fmt::format("spec.{}", key == "schema" ? "validation" : key);
  return fmt::format("spec.versions[{}].{}", index, key);
}

/// From ".spec.replicas" to "/spec/replicas". It must start with one of `roots`.
std::string read_scale_path(const Json& scale, const std::string& at, const char* key,
                            std::initializer_list<std::string_view> roots, FieldErrors& errors) {
  const std::string_view path = text_in(member_of(scale, key));
  if (path.empty()) {
    errors.required(at + key);
  } else if (std::ranges::none_of(roots,
                                  [&](std::string_view root) { return path.starts_with(root); })) {
    errors.invalid(at + key, path, fmt::format("should be a json path under {}", *roots.begin()));
  }
  Json::json_pointer pointer;
  for (std::string_view rest = path; !rest.empty();) {
    const std::size_t end = std::min(rest.find('.', 1), rest.size());
    pointer /= std::string(rest.substr(1, end - 1));
    rest.remove_prefix(end);
  }
  constexpr std::size_t longest_path = 200;
  if (path.size() > longest_path) errors.too_long(at + key, longest_path);
  return pointer.to_string();
}

/// `json` has the field, if the object has it.
void check_replicas(const Json& json, const std::string& pointer, FieldErrors& errors) {
  std::string path = pointer;
  std::ranges::replace(path, '/', '.');
  const Json& count = manifest::member_at(json, std::string_view(path).substr(1));
  if (count.is_null()) return;
  if (!count.is_number_integer() || count < 0 || count > std::numeric_limits<std::int32_t>::max())
    errors.invalid(path, count, "should be a non-negative integer of 32 bits");
}

void read_scale(const Json& scale, const std::string& at, Kind& kind, FieldErrors& errors) {
  const ScalePaths paths{
      read_scale_path(scale, at, "specReplicasPath", {".spec."}, errors),
      read_scale_path(scale, at, "statusReplicasPath", {".status."}, errors),
      text_in(member_of(scale, "labelSelectorPath")).empty()
          ? ""
          : read_scale_path(scale, at, "labelSelectorPath", {".spec.", ".status."}, errors)};
  kind.scale = paths;
  kind.admit = [paths](Object& proposed, const Object* /*stored*/) {
    FieldErrors faults;
    check_replicas(manifest::from_json_text(proposed.spec.as<JsonText>()), paths.spec_replicas,
                   faults);
    return faults.status(proposed);
  };
  kind.admit_status = [paths](Object& proposed, const Object& /*stored*/) {
    FieldErrors faults;
    check_replicas({{"status", manifest::from_json_text(proposed.status.as<JsonText>())}},
                   paths.status_replicas, faults);
    return faults.status(proposed);
  };
}

PrinterColumn read_column(const Json& json, const std::string& at, FieldErrors& errors) {
  PrinterColumn column{json.value("name", ""),    json.value("type", ""),
                       json.value("format", ""),  json.value("description", ""),
                       json.value("priority", 0), json.value("jsonPath", "")};
  if (column.name.empty()) errors.required(at + ".name");
  const auto check = [&](const char* key, const std::string& value,
                         const std::set<std::string_view>& choices) {
    if (!choices.contains(value))
      errors.invalid(at + key, value, fmt::format("must be one of {}", fmt::join(choices, ",")));
  };
  if (column.type.empty()) {
    errors.required(at + ".type");
  } else {
    check(".type", column.type, {"boolean", "date", "integer", "number", "string"});
  }
  if (!column.format.empty())
    check(".format", column.format,
          {"byte", "date", "date-time", "double", "float", "int32", "int64", "password"});
  if (column.json_path.empty()) {
    errors.required(at + ".JSONPath");
  } else if (!column.json_path.starts_with('.')) {
    errors.invalid(at + ".JSONPath", column.json_path,
                   "must be a simple json path starting with .");
  }
  return column;
}

void read_selectable_field(std::string_view path, const std::string& at, Kind& kind,
                           FieldErrors& errors) {
  if (path.empty()) return errors.required(at);
  const Schema::Node* node = path.starts_with('.') ? kind.schema.root() : nullptr;
  for (std::string_view rest = path; node != nullptr && !rest.empty();) {
    const std::size_t end = std::min(rest.find('.', 1), rest.size());
    node = node->child(rest.substr(1, end - 1));
    rest.remove_prefix(end);
  }
  if (node == nullptr || path.starts_with(".metadata."))
    return errors.invalid(at, path, "must be the path of a field in the schema, outside metadata");
  if (node->type != "string" && node->type != "boolean" && node->type != "integer")
    return errors.invalid(at, path, "must point to a field of type string, boolean or integer");
  if (std::ranges::count(kind.selectable_fields, path.substr(1)) > 0) errors.duplicate(at, path);
  kind.selectable_fields.emplace_back(path.substr(1));
}

}  // namespace

void read_version_rules(const Json& versions, std::size_t index, Kind& kind, FieldErrors& errors) {
  const Json& version = versions[index];
  const auto path_to = std::bind_front(path_of_version_part, std::cref(versions), index);
  const Json& schema = manifest::member_at(version, "schema.openAPIV3Schema");
  if (schema.is_null())
    return errors.required(item_path("spec.versions", index) + ".schema.openAPIV3Schema",
                           "schemas are required");
  kind.schema = Schema(manifest::dump(schema), path_to("schema") + ".openAPIV3Schema");

  const Json& subresources = member_of(version, "subresources");
  kind.has_status = subresources.contains("status");
  for (const char* key :
       {"allOf", "anyOf", "oneOf", "not", "enum", "default", "minProperties", "maxProperties"}) {
    if (kind.has_status && schema.contains(key))
      errors.invalid(path_to("schema") + ".openAPIV3Schema", key,
                     "is not allowed at the root if the status is a subresource");
  }
  if (subresources.contains("scale"))
    read_scale(subresources["scale"], path_to("subresources") + ".scale.", kind, errors);

  const std::string columns = path_to("additionalPrinterColumns");
  for (const Json& column : member_of(version, "additionalPrinterColumns"))
    kind.printer_columns.push_back(
        read_column(column, item_path(columns, kind.printer_columns.size()), errors));

  constexpr std::size_t most_selectable_fields = 8;
  const Json& fields = member_of(version, "selectableFields");
  if (fields.size() > most_selectable_fields)
    return errors.too_many(path_to("selectableFields"), most_selectable_fields);
  for (std::size_t i = 0; i < fields.size(); ++i) {
    read_selectable_field(text_in(member_of(fields[i], "jsonPath")),
                          item_path(path_to("selectableFields"), i) + ".jsonPath", kind, errors);
  }
}

}  // namespace stalemate::core
