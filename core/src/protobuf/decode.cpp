// From protobuf to the JSON that Go would have written for the same value.
#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "protobuf/form.hpp"
#include "protobuf/wire.hpp"
#include "schema/parts.hpp"
#include "stalemate/core/manifests/protobuf.hpp"

namespace stalemate::core::protobuf {
namespace {

using manifest::Json;
using Node = Schema::Node;

void check_depth(int depth) {
  if (depth > manifest::deepest_protobuf)
    manifest::malformed(
        fmt::format("the protobuf body nests more than {} deep", manifest::deepest_protobuf));
}

/// Bytes that are not UTF-8 become U+FFFD.
std::string text_of(std::string_view bytes) {
  const bool is_ascii = std::ranges::all_of(bytes, [](unsigned char byte) { return byte < 0x80; });
  return is_ascii ? std::string(bytes) : Json::parse(manifest::dump(bytes)).get<std::string>();
}

Json time_of(std::string_view message, bool with_microseconds) {
  if (message.empty()) return nullptr;
  const Fields fields(message);
  constexpr std::int64_t year_zero = -62'167'219'200;
  constexpr std::int64_t year_ten_thousand = 253'402'300'800;
  const std::int64_t seconds = fields.integer(1);
  const std::int64_t nanoseconds = fields.integer(2);
  if (seconds < year_zero || seconds >= year_ten_thousand || nanoseconds < 0 ||
      nanoseconds >= 1'000'000'000)
    manifest::malformed("a time in the protobuf body is out of range");
  return schema::utc_text(seconds,
                          with_microseconds ? fmt::format(".{:06}", nanoseconds / 1000) : "");
}

Json embedded_json(std::string_view text, int depth) {
  if (text.empty()) return nullptr;
  const auto limit = [depth](int inner, Json::parse_event_t /*event*/, Json& /*value*/) {
    check_depth(depth + inner);
    return true;
  };
  Json json = Json::parse(text, limit, false);
  if (json.is_discarded())
    manifest::malformed("a field of the protobuf body must hold JSON, and does not");
  return json;
}

Json value_of(const Field& field, const Node& node, int depth);

Json schema_of(std::string_view message, int depth) {
  return value_of({.encoding = Field::Encoding::delimited, .content = message},
                  *schema::built_in_node(schema::schema_type), depth);
}

/// A schema, or else a list of schemas or of names.
Json schema_or_list(const Fields& fields, bool of_schemas, int depth) {
  if (fields.has(1)) return schema_of(fields.bytes(1), depth);
  Json list = Json::array();
  for (const Field& item : fields) {
    if (item.number == 2)
      list.push_back(of_schemas ? schema_of(item.bytes(), depth + 1) : Json(text_of(item.bytes())));
  }
  return list;
}

Json special_value_of(std::string_view message, Node::Form form, int depth) {
  using enum Node::Form;
  const Fields fields(message);
  switch (form) {
    case time:
    case micro_time:
      return time_of(message, form == micro_time);
    case quantity:
      return fields.has(1) ? text_of(fields.bytes(1)) : "0";
    case int_or_string:
      if (fields.integer(1) == 1) return text_of(fields.bytes(3));
      return static_cast<std::int32_t>(fields.integer(2));
    case raw_json:
      return embedded_json(fields.bytes(1), depth);
    case schema_or_flag:
      return fields.has(2) ? schema_of(fields.bytes(2), depth) : Json(fields.integer(1) != 0);
    case schema_or_schemas:
    case schema_or_names:
      return schema_or_list(fields, form == schema_or_schemas, depth);
    case plain:
      break;
  }
  return nullptr;
}

void add_items(Json& list, const Field& field, const Node& items, int depth) {
  if (items.type != "integer" || field.encoding != Field::Encoding::delimited)
    return list.push_back(value_of(field, items, depth + 1));
  for (const Field& item : unpack(field)) list.push_back(value_of(item, items, depth + 1));
}

void add_entry(Json& map, const Field& entry, const Node& values, int depth) {
  const Fields fields(entry.bytes());
  Json& value = map[text_of(fields.bytes(1))] = nullptr;
  for (const Field& field : fields) {
    if (field.number == 2) value = value_of(field, values, depth + 1);
  }
}

void set_member(Json& object, const std::string& name, const Field& field, const Node& node,
                int depth) {
  if (node.items) return add_items(object[name], field, *node.items, depth);
  if (node.values) return add_entry(object[name], field, *node.values, depth);
  Json value = value_of(field, node, depth);
  // Go writes every field that is no pointer, so there a zero means that it was not set.
  const bool is_zero = field.bits == 0 && field.content.empty() && value.is_primitive();
  if (value.is_null() || (is_zero && !node.is_pointer)) {
    object.erase(name);
  } else {
    object[name] = std::move(value);
  }
}

/// `outer` has the numbers of the messages around this one that JSON inlines.
void read_members(Json& object, std::string_view message, const Node::Properties& properties,
                  const std::vector<int>& outer, int depth) {
  std::vector<int> numbers = outer;
  numbers.push_back(0);
  for (const Field& field : Fields(message)) {
    numbers.back() = field.number;
    const auto found = std::ranges::find_if(properties, [&](const auto& property) {
      return std::ranges::mismatch(numbers, property.second->field_numbers).in1 == numbers.end();
    });
    if (found == properties.end()) continue;
    if (found->second->field_numbers == numbers) {
      set_member(object, found->first, field, *found->second, depth + 1);
    } else {
      read_members(object, field.bytes(), properties, numbers, depth);
    }
  }
}

Json value_of(const Field& field, const Node& node, int depth) {
  check_depth(depth);
  if (node.form != Node::Form::plain) return special_value_of(field.bytes(), node.form, depth);
  if (node.type == "string")
    return node.format == "byte" ? schema::to_base64(field.bytes()) : text_of(field.bytes());
  if (node.type == "boolean") return field.integer() != 0;
  if (node.type == "integer")
    return node.format == "int32" ? static_cast<std::int32_t>(field.integer()) : field.integer();
  if (node.type == "number") {
    const double number = field.real();
    if (!std::isfinite(number)) manifest::malformed("a number in the protobuf body is not finite");
    constexpr double largest_exact = 1e15;
    const bool is_whole = std::trunc(number) == number && std::abs(number) < largest_exact;
    return is_whole ? Json(static_cast<std::int64_t>(number)) : Json(number);
  }
  Json json = node.items ? Json::array() : Json::object();
  if (node.properties) read_members(json, field.bytes(), *node.properties, {}, depth);
  if (!node.items) return json;
  // A list that is the value of a map is wrapped in a message.
  for (const Field& item : Fields(field.bytes())) {
    if (item.number == 1) add_items(json, item, *node.items, depth);
  }
  return json;
}

}  // namespace
}  // namespace stalemate::core::protobuf

namespace stalemate::core::manifest {

Json from_protobuf(std::string_view body) {
  using protobuf::Fields;
  constexpr std::string_view prefix("k8s\0", 4);
  if (!body.starts_with(prefix))
    malformed("a protobuf body must start with the bytes 'k8s' and zero");
  const Fields envelope(body.substr(prefix.size()));
  const Fields type(envelope.bytes(1));
  const std::string api_version = protobuf::text_of(type.bytes(1));
  const std::string kind = protobuf::text_of(type.bytes(2));
  const Schema form = protobuf::form_of(api_version, kind);
  if (form.empty())
    malformed(fmt::format("the kind '{:.80}' of '{:.80}' has no protobuf form; send JSON", kind,
                          api_version));

  Json json{{"apiVersion", api_version}, {"kind", kind}};
  protobuf::read_members(json, envelope.bytes(2), *form.root()->properties, {}, 1);
  return json;
}

}  // namespace stalemate::core::manifest
