// What a round trip through Kubernetes' Go types does to a manifest.
#include <limits>

#include <fmt/format.h>

#include "schema/parts.hpp"

namespace stalemate::core::manifest {
namespace {

using Form = Schema::Node::Form;

[[noreturn]] void must_be(const std::string& path, std::string_view noun, const Json& value) {
  wrong_type(fmt::format("{} must be {}, and is {:.60}", path.empty() ? "the body" : path, noun,
                         dump(value)));
}

template <class Integer>
bool fits_in(const Json& value) {
  if (value.is_number_unsigned()) return std::in_range<Integer>(value.get<std::uint64_t>());
  return value.is_number_integer() && std::in_range<Integer>(value.get<std::int64_t>());
}

Json zero_of(const Schema::Node& node) {
  if (node.form == Form::quantity) return "0";
  if (node.form == Form::int_or_string) return 0;
  if (node.form != Form::plain) return nullptr;
  if (node.type == "object") return Json::object();
  if (node.type == "array") return Json::array();
  if (node.type == "string") return "";
  return node.type == "boolean" ? Json(false) : Json(0);
}

/// Go's `omitempty`, which keeps every struct.
bool is_omitted(const Json& value, const Schema::Node& node) {
  if (value.is_null()) return true;
  if (node.is_pointer || node.form != Form::plain || node.properties) return false;
  return value.is_structured() ? value.empty() : value == zero_of(node);
}

void normalise_quantity(Json& value, const std::string& path, int finest) {
  std::string text = value.is_string() ? value.get<std::string>() : dump(value);
  text.erase(0, text.find_first_not_of(' ')).erase(text.find_last_not_of(' ') + 1);
  const auto canonical = canonical_quantity(text, finest);
  if (!canonical) must_be(path, "a quantity, such as 500m or 2Gi", value);
  value = *canonical;
}

void normalise_time(Json& value, bool with_microseconds, const std::string& path) {
  const auto canonical = value.is_string()
                             ? schema::canonical_time(value.get<std::string>(), with_microseconds)
                             : std::nullopt;
  if (!canonical)
    must_be(path,
            with_microseconds ? "a time, such as 2025-01-31T12:00:00.000000Z"
                              : "a time, such as 2025-01-31T12:00:00Z",
            value);
  const bool is_zero =
      *canonical == "0001-01-01T00:00:00Z" || *canonical == "0001-01-01T00:00:00.000000Z";
  value = is_zero ? Json() : Json(*canonical);
}

void normalise_scalar(Json& value, const Schema::Node& node, const std::string& path) {
  if (node.type == "integer") {
    const bool narrow = node.format == "int32";
    if (!(narrow ? fits_in<std::int32_t>(value) : fits_in<std::int64_t>(value)))
      must_be(path, narrow ? "an integer of 32 bits" : "an integer of 64 bits", value);
  } else if (node.type != value.type_name()) {
    must_be(path, node.type == "boolean" ? "true or false" : "a " + node.type, value);
  } else if (node.format == "byte") {
    auto& text = value.get_ref<std::string&>();
    std::erase_if(text, [](char letter) { return letter == '\n' || letter == '\r'; });
    if (!schema::is_base64(text)) wrong_type(path + " must be base64");
  }
}

/// An item of a list, or a value of a map.
void normalise_element(Json& value, const Schema::Node& node, const std::string& path) {
  if (value.is_null()) value = zero_of(node);
  normalise(value, node, path);
}

void normalise_map(Json& value, const Schema::Node& values, const std::string& path) {
  // The amounts in a list of resources are rounded up to thousandths.
  constexpr int thousandths = -3;
  for (auto& [key, member] : value.get_ref<Json::object_t&>()) {
    normalise_element(member, values, schema::member_path(path, key));
    if (values.form == Form::quantity) normalise_quantity(member, path, thousandths);
  }
}

void normalise_struct(Json& value, const Schema::Node& node, const std::string& path) {
  for (auto member = value.begin(); member != value.end();) {
    const Schema::Node* child = node.property(member.key());
    if (child != nullptr) normalise(*member, *child, schema::member_path(path, member.key()));
    member =
        child == nullptr || is_omitted(*member, *child) ? value.erase(member) : std::next(member);
  }
  if (!node.properties) return;
  for (const auto& [key, child] : *node.properties) {
    const bool has_zero = child->form != Form::plain && !child->is_pointer;
    if ((child->fallback.is_null() && !has_zero) || value.contains(key)) continue;
    Json absent = has_zero ? zero_of(*child) : child->fallback;
    normalise(absent, *child, path);
    if (!absent.is_null()) value[key] = std::move(absent);
  }
}

void normalise_plain(Json& value, const Schema::Node& node, const std::string& path) {
  if (node.type == "array") {
    if (!value.is_array()) must_be(path, "a list", value);
    for (std::size_t i = 0; i < value.size(); ++i)
      normalise_element(value[i], *node.items, schema::item_path(path, i));
  } else if (node.type != "object") {
    normalise_scalar(value, node, path);
  } else if (!value.is_object()) {
    must_be(path, "an object", value);
  } else if (node.values) {
    normalise_map(value, *node.values, path);
  } else {
    normalise_struct(value, node, path);
  }
}

}  // namespace

void normalise(Json& value, const Schema::Node& node, const std::string& path) {
  if (value.is_null()) return;
  switch (node.form) {
    case Form::plain:
      return normalise_plain(value, node, path);
    case Form::time:
    case Form::micro_time:
      return normalise_time(value, node.form == Form::micro_time, path);
    case Form::quantity:
      return normalise_quantity(value, path, -9);
    case Form::int_or_string:
      if (!value.is_string() && !fits_in<std::int32_t>(value))
        must_be(path, "a string or an integer of 32 bits", value);
      return;
    case Form::raw_json:
      return;
    case Form::schema_or_flag:
    case Form::schema_or_schemas:
    case Form::schema_or_names:
      if (node.form == Form::schema_or_flag ? value.is_boolean() : value.is_array()) return;
      return normalise(value, *schema::built_in_node(schema::schema_type), path);
  }
}

}  // namespace stalemate::core::manifest
