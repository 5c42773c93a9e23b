// From the JSON of a built-in type to protobuf.
#include <ctime>

#include <boost/beast/core/detail/base64.hpp>
#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/wire_format_lite.h>

#include "protobuf/form.hpp"
#include "schema/parts.hpp"
#include "stalemate/core/manifests/protobuf.hpp"

namespace stalemate::core::protobuf {
namespace {

using google::protobuf::internal::WireFormatLite;
using manifest::Json;

/// Messages that follow each other merge, so a message is just its fields, one after another.
template <class Value, class Given>
std::string field_of(void (*write)(int, Value, google::protobuf::io::CodedOutputStream*),
                     int number, const Given& value) {
  std::string bytes;
  {
    google::protobuf::io::StringOutputStream sink(&bytes);
    google::protobuf::io::CodedOutputStream out(&sink);
    write(number, value, &out);
  }
  return bytes;
}

std::string delimited(int number, const std::string& content) {
  return field_of(WireFormatLite::WriteBytes, number, content);
}

std::string varint(int number, std::int64_t value) {
  return field_of(WireFormatLite::WriteInt64, number, value);
}

std::string from_base64(const std::string& text) {
  namespace base64 = boost::beast::detail::base64;
  std::string bytes(text.size(), '\0');
  bytes.resize(base64::decode(bytes.data(), text.data(), text.size()).first);
  return bytes;
}

/// Stored times are canonical: in UTC, with whole seconds or with microseconds.
std::string time_message(const std::string& text) {
  std::tm utc{};
  const char* const rest = ::strptime(text.c_str(), "%Y-%m-%dT%H:%M:%S", &utc);
  const std::int64_t microseconds = rest != nullptr && *rest == '.' ? std::stoll(rest + 1) : 0;
  return varint(1, ::timegm(&utc)) + varint(2, microseconds * 1000);
}

std::string encode_field(int number, const Json& value, const Schema::Node& node);

std::string special_message(const Json& value, Schema::Node::Form form) {
  using enum Schema::Node::Form;
  const auto as_schema = [](int number, const Json& one) {
    return encode_field(number, one, *schema::built_in_node(schema::schema_type));
  };
  switch (form) {
    case time:
    case micro_time:
      return time_message(value.get<std::string>());
    case quantity:
      return delimited(1, value.is_string() ? value.get<std::string>() : value.dump());
    case int_or_string:
      return value.is_string() ? varint(1, 1) + delimited(3, value.get<std::string>())
                               : varint(1, 0) + varint(2, value.get<std::int64_t>());
    case raw_json:
      return delimited(1, manifest::dump(value));
    case schema_or_flag:
      return value.is_boolean() ? varint(1, value.get<bool>() ? 1 : 0)
                                : varint(1, 1) + as_schema(2, value);
    case schema_or_schemas:
    case schema_or_names:
    case plain:
      break;
  }
  if (!value.is_array()) return as_schema(1, value);
  std::string items;
  for (const Json& item : value) {
    items += item.is_string() ? delimited(2, item.get<std::string>()) : as_schema(2, item);
  }
  return items;
}

std::string encode_members(const Json& object, const Schema::Node& node) {
  std::string message;
  for (const auto& [name, value] : object.items()) {
    const Schema::Node* const member = node.property(name);
    if (member == nullptr || member->field_numbers.empty()) continue;
    auto number = member->field_numbers.rbegin();
    std::string field = encode_field(*number, value, *member);
    while (++number != member->field_numbers.rend()) field = delimited(*number, field);
    message += field;
  }
  return message;
}

/// A list or a map is one field for each of its items.
std::string encode_field(int number, const Json& value, const Schema::Node& node) {
  if (value.is_null()) return {};
  if (node.form != Schema::Node::Form::plain)
    return delimited(number, special_message(value, node.form));
  std::string fields;
  if (node.items) {
    for (const Json& item : value) fields += encode_field(number, item, *node.items);
    return fields;
  }
  if (node.values) {
    for (const auto& [key, item] : value.items()) {
      // A list that is the value of a map is wrapped in a message.
      const std::string entry = node.values->items
                                    ? delimited(2, encode_field(1, item, *node.values))
                                    : encode_field(2, item, *node.values);
      fields += delimited(number, delimited(1, key) + entry);
    }
    return fields;
  }
  if (value.is_object()) return delimited(number, encode_members(value, node));
  if (value.is_boolean()) return varint(number, value.get<bool>() ? 1 : 0);
  if (node.type == "number")
    return field_of(WireFormatLite::WriteDouble, number, value.get<double>());
  if (value.is_number()) return varint(number, value.get<std::int64_t>());
  const auto& text = value.get_ref<const std::string&>();
  return delimited(number, node.format == "byte" ? from_base64(text) : text);
}

}  // namespace
}  // namespace stalemate::core::protobuf

namespace stalemate::core::manifest {

std::string to_protobuf(const Json& manifest) {
  using protobuf::delimited;
  const std::string api_version = manifest.at("apiVersion");
  const std::string kind = manifest.at("kind");
  const Schema form = protobuf::form_of(api_version, kind);
  STALEMATE_ASSERT(!form.empty());
  return std::string("k8s\0", 4) + delimited(1, delimited(1, api_version) + delimited(2, kind)) +
         delimited(2, protobuf::encode_members(manifest, *form.root()));
}

std::string to_protobuf_event(std::string_view type, const Json& manifest) {
  using protobuf::delimited;
  const std::string event =
      delimited(1, std::string(type)) + delimited(2, delimited(1, to_protobuf(manifest)));
  std::string frame;
  for (const unsigned shift : {24U, 16U, 8U, 0U}) frame += static_cast<char>(event.size() >> shift);
  return frame + event;
}

}  // namespace stalemate::core::manifest
