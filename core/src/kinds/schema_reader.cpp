// From a schema's JSON to its nodes. A keyword that would go unchecked is refused.
#include <limits>

#include "kinds/schema_node.hpp"

namespace stalemate::core {
namespace {

using manifest::Document;
using manifest::Json;

std::optional<double> take_bound(Document& in, const char* key) {
  const Json bound = in.take(key);
  if (bound.is_null()) return std::nullopt;
  if (!bound.is_number()) manifest::wrong_type(in.path_to(key) + " must be a number");
  return bound.get<double>();
}

void take_bounds(Document& in, Schema::Node& node) {
  const auto [least, most] = node.type == "string"   ? std::pair{+"minLength", +"maxLength"}
                             : node.type == "array"  ? std::pair{+"minItems", +"maxItems"}
                             : node.type == "object" ? std::pair{+"minProperties", +"maxProperties"}
                                                     : std::pair{+"minimum", +"maximum"};
  node.least = take_bound(in, least);
  node.most = take_bound(in, most);
  const std::string format = in.take_text("format");
  if (format == "int32") {
    using Limits = std::numeric_limits<std::int32_t>;
    node.least = node.least.value_or(Limits::min());
    node.most = node.most.value_or(Limits::max());
  } else if (!format.empty() && format != "int64" && format != "double") {
    manifest::not_modelled(in.path_to("format") + " " + format);
  }
}

std::shared_ptr<const Schema::Node> read_schema_node(Document in) {
  static const std::vector<std::string_view> types{"",        "object", "array",  "string",
                                                   "integer", "number", "boolean"};
  Schema::Node node{.type = std::string(types[in.take_choice("type", types)]),
                    .nullable = in.take_flag("nullable"),
                    .int_or_string = in.take_flag("x-kubernetes-int-or-string"),
                    .keeps_unknown_fields = in.take_flag("x-kubernetes-preserve-unknown-fields"),
                    .required = in.take_texts("required")};
  if (node.type.empty() && !node.int_or_string && !node.keeps_unknown_fields)
    manifest::invalid(in.path_to("type") + ": Required value");
  node.fallback = in.take("default");
  node.choices = in.take("enum");
  if (!node.choices.is_null() && !node.choices.is_array())
    manifest::wrong_type(in.path_to("enum") + " must be a list");
  take_bounds(in, node);

  Document properties = in.take_document("properties");
  for (const auto& [name, property] : properties.left().items())
    node.properties.emplace(name, read_schema_node({property, properties.path_to(name)}));
  const char* const element = node.type == "array" ? "items" : "additionalProperties";
  if (node.type == "array" || (in.has(element) && !in.left()[element].is_boolean()))
    node.element = read_schema_node(in.take_document(element));

  for (const char* remark : {"description", "title", "example", "externalDocs"}) in.take(remark);
  if (!in.left().empty()) manifest::not_modelled(in.path_to(in.left().begin().key()));
  return std::make_shared<const Schema::Node>(std::move(node));
}

}  // namespace

Schema::Schema(std::string_view json) {
  Json parsed = Json::parse(json, nullptr, false);
  if (parsed.is_discarded()) manifest::malformed("a schema must be JSON");
  root_ = read_schema_node({std::move(parsed), "openAPIV3Schema"});
  if (root_->type != "object") manifest::invalid("openAPIV3Schema.type must be object");
}

}  // namespace stalemate::core
