// From a schema's JSON to its nodes.
#include "schema/parts.hpp"

namespace stalemate::core::schema {
namespace {

template <class T>
std::optional<T> keyword_of(const Json& json, const char* key) {
  const auto found = json.find(key);
  return found == json.end() ? std::nullopt : std::optional(found->get<T>());
}

ValueRules::Range range_of(const Json& json, const char* least, const char* most) {
  return {keyword_of<std::int64_t>(json, least), keyword_of<std::int64_t>(json, most)};
}

Node::Pointer read_nested(const Json& json, const char* key, const std::string& path,
                          Reading& faults) {
  const auto found = json.find(key);
  if (found == json.end() || !found->is_object()) return nullptr;
  return read_custom_node(*found, member_path(path, key), false, faults);
}

std::vector<Node::Pointer> read_alternatives(const Json& json, const char* key,
                                             const std::string& path, Reading& faults) {
  std::vector<Node::Pointer> nodes;
  if (!json.contains(key)) return nodes;
  for (const Json& item : json[key]) {
    const std::string at = item_path(member_path(path, key), nodes.size());
    nodes.push_back(read_custom_node(item, at, false, faults));
  }
  return nodes;
}

std::shared_ptr<const RE2> compile_pattern(const std::string& text, const std::string& path,
                                           Reading& faults) {
  constexpr std::size_t most_instructions = 1'000'000;
  auto pattern = std::make_shared<const RE2>(text, RE2::Quiet);
  if (!pattern->ok()) {
    faults.add_invalid(path, text, "must be a valid regular expression: " + pattern->error());
    return nullptr;
  }
  faults.pattern_instructions += pattern->ProgramSize();
  if (faults.pattern_instructions > most_instructions)
    faults.add(path, "Too long", "the patterns of a schema may compile to a million instructions");
  return pattern;
}

ValueRules read_value_rules(const Json& json, const std::string& path, Reading& faults) {
  ValueRules rules{.choices = json.value("enum", Json()),
                   .required = json.value("required", std::vector<std::string>()),
                   .minimum = keyword_of<double>(json, "minimum"),
                   .maximum = keyword_of<double>(json, "maximum"),
                   .excludes_minimum = json.contains("exclusiveMinimum"),
                   .excludes_maximum = json.contains("exclusiveMaximum"),
                   .multiple_of = keyword_of<double>(json, "multipleOf"),
                   .characters = range_of(json, "minLength", "maxLength"),
                   .items = range_of(json, "minItems", "maxItems"),
                   .members = range_of(json, "minProperties", "maxProperties"),
                   .all_of = read_alternatives(json, "allOf", path, faults),
                   .any_of = read_alternatives(json, "anyOf", path, faults),
                   .one_of = read_alternatives(json, "oneOf", path, faults),
                   .none_of = read_nested(json, "not", path, faults)};
  const auto pattern = keyword_of<std::string>(json, "pattern");
  if (pattern && faults.empty())
    rules.pattern = compile_pattern(*pattern, path + ".pattern", faults);
  return rules;
}

void add_resource_fields(Node::Properties& properties, ValueRules& rules) {
  static const auto text = std::make_shared<const Node>(Node{.type = "string"});
  properties.emplace("apiVersion", text);
  properties.emplace("kind", text);
  rules.metadata = std::exchange(properties["metadata"],
                                 built_in_node("apimachinery.pkg.apis.meta.v1.ObjectMeta"));
}

void check_default(const Node& node, const std::string& path, Reading& faults) {
  Json value = node.fallback;
  if (!manifest::drop_unknown_fields(value, node).empty())
    faults.add_invalid(path, node.fallback, "must not have unknown fields");
  validate(value, node, nullptr, path, faults);
}

}  // namespace

void read_shape(const Json& json, Node& node) {
  node.type = json.value("type", node.type);
  node.format = json.value("format", node.format);
  node.fallback = json.value("default", Json());
  node.list_type = json.value("x-kubernetes-list-type", "");
  node.list_keys = json.value("x-kubernetes-list-map-keys", std::vector<std::string>());
  node.patch_strategy = json.value("x-kubernetes-patch-strategy", "");
  node.merge_key = json.value("x-kubernetes-patch-merge-key", "");
  if (const auto map_type = keyword_of<std::string>(json, "x-kubernetes-map-type"))
    node.is_atomic_map = *map_type == "atomic";
}

Node::Pointer read_custom_node(const Json& json, const std::string& path, bool is_root,
                               Reading& faults) {
  Node node{.values = read_nested(json, "additionalProperties", path, faults),
            .items = read_nested(json, "items", path, faults),
            .nullable = json.contains("nullable"),
            .keeps_unknown_fields = json.contains("x-kubernetes-preserve-unknown-fields"),
            .is_resource = is_root || json.contains("x-kubernetes-embedded-resource")};
  read_shape(json, node);
  if (json.contains("x-kubernetes-int-or-string")) node.form = Node::Form::int_or_string;
  ValueRules rules = read_value_rules(json, path, faults);
  if (const auto others = json.find("additionalProperties");
      others != json.end() && others->is_boolean()) {
    node.values = std::make_shared<const Node>(Node{.nullable = true});
    rules.refuses_other_members = *others == false;
  }

  Node::Properties properties;
  if (json.contains("properties")) {
    for (const auto& [name, property] : json["properties"].items()) {
      const std::string at = std::string(path).append(".properties[").append(name).append("]");
      properties.emplace(name, read_custom_node(property, at, false, faults));
    }
  }
  if (node.is_resource) add_resource_fields(properties, rules);
  if (!properties.empty())
    node.properties = std::make_shared<const Node::Properties>(std::move(properties));
  node.rules = std::make_shared<const ValueRules>(std::move(rules));
  if (!node.fallback.is_null() && faults.empty()) check_default(node, path + ".default", faults);
  return std::make_shared<const Node>(std::move(node));
}

}  // namespace stalemate::core::schema
