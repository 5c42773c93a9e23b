#include <mutex>

#include "schema/parts.hpp"
#include "stalemate/core/manifests/upstream_data.hpp"

namespace stalemate::core::schema {
namespace {

using Form = Node::Form;

Form form_of_type(std::string_view type) {
  static const std::map<std::string_view, Form> forms{
      {"Time", Form::time},
      {"MicroTime", Form::micro_time},
      {"Quantity", Form::quantity},
      {"IntOrString", Form::int_or_string},
      {"RawExtension", Form::raw_json},
      {"FieldsV1", Form::raw_json},
      {"JSON", Form::raw_json},
      {"JSONSchemaPropsOrBool", Form::schema_or_flag},
      {"JSONSchemaPropsOrArray", Form::schema_or_schemas},
      {"JSONSchemaPropsOrStringArray", Form::schema_or_names}};
  const auto found = forms.find(type.substr(type.rfind('.') + 1));
  return found == forms.end() ? Form::plain : found->second;
}

class BuiltInTypes {
 public:
  const Node::Pointer& named(std::string_view type) {
    if (const auto known = types_.find(type); known != types_.end()) return known->second;
    const Json json = Json::parse(upstream_json(manifest::UpstreamTable::types, type));
    Node node = described(json);
    node.form = form_of_type(type);
    if (node.form == Form::raw_json) node.keeps_unknown_fields = node.is_atomic_map = true;

    // A type may refer to itself, so it is listed before its properties are read.
    const auto properties = std::make_shared<Node::Properties>();
    if (json.contains("properties")) node.properties = properties;
    const Node::Pointer& listed = types_[std::string(type)] =
        std::make_shared<const Node>(std::move(node));
    if (!listed->properties) return listed;
    for (const auto& [name, property] : json["properties"].items())
      properties->emplace(name, std::make_shared<const Node>(described(property)));
    return listed;
  }

 private:
  Node described(const Json& json) {
    Node node = json.contains("$ref") ? *named(json["$ref"].get<std::string>()) : Node();
    read_shape(json, node);
    node.is_built_in = true;
    node.is_pointer = json.contains("x-pointer");
    node.field_numbers = json.value("x-numbers", std::vector<int>());
    if (json.contains("items")) node.items = std::make_shared<const Node>(described(json["items"]));
    if (json.contains("additionalProperties"))
      node.values = std::make_shared<const Node>(described(json["additionalProperties"]));
    return node;
  }

  std::map<std::string, Node::Pointer, std::less<>> types_;
};

}  // namespace

const Node::Pointer& built_in_node(std::string_view type) {
  static std::mutex guard;
  // Never destroyed: the type of a schema holds itself.
  static auto* const types = new BuiltInTypes();  // NOLINT(*-owning-memory)
  const std::scoped_lock lock(guard);
  return types->named(type);
}

}  // namespace stalemate::core::schema
