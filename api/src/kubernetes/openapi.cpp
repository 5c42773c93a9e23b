#include "kubernetes/openapi.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "stalemate/core/manifests/upstream_data.hpp"

namespace stalemate::api::kubernetes {
namespace {

Json reference_to(std::string_view component) {
  return {{"$ref", fmt::format("#/components/schemas/{}", component)}};
}

/// The schemas of one document.
class Components {
 public:
  /// Returns the name of its schema.
  std::string add_kind(const core::Kind& kind, const std::string& version) {
    const std::string_view built_in = kind.schema.built_in_type();
    const std::string name = built_in.empty() ? add_custom(kind, version) : add_built_in(built_in);
    schemas_[name]["x-kubernetes-group-version-kind"] = Json::array({type_of(kind, version)});
    return name;
  }

  static Json type_of(const core::Kind& kind, const std::string& version) {
    return {{"group", kind.group}, {"version", version}, {"kind", kind.manifest_kind()}};
  }

  const Json& schemas() const { return schemas_; }

 private:
  std::string add_built_in(std::string_view type) {
    std::string name = fmt::format("io.k8s.{}", type);
    if (schemas_.contains(name)) return name;
    Json& schema = schemas_[name] =
        Json::parse(upstream_json(core::manifest::UpstreamTable::types, type));
    publish(schema);
    return name;
  }

  /// From the form of our data to that of OpenAPI, in which a reference has no siblings.
  void publish(Json& schema) {
    schema.erase("x-numbers");
    schema.erase("x-pointer");
    if (schema.contains("$ref")) {
      Json reference = reference_to(add_built_in(schema["$ref"].get<std::string>()));
      schema.erase("$ref");
      schema.update(schema.empty() ? reference : Json{{"allOf", Json::array({reference})}});
    }
    for (const char* key : {"items", "additionalProperties"}) {
      if (schema.contains(key)) publish(schema[key]);
    }
    if (!schema.contains("properties")) return;
    for (Json& property : schema["properties"]) publish(property);
  }

  std::string add_custom(const core::Kind& kind, const std::string& version) {
    std::string name = fmt::format("{}.{}", version, kind.manifest_kind());
    for (std::string_view rest = kind.group; !rest.empty();) {
      const std::string_view label = rest.substr(0, rest.find('.'));
      name = fmt::format("{}.{}", label, name);
      rest.remove_prefix(std::min(label.size() + 1, rest.size()));
    }
    Json& schema = schemas_[name] =
        kind.schema.is_custom()
            ? Json::parse(kind.schema.text())
            : Json{{"type", "object"}, {"x-kubernetes-preserve-unknown-fields", true}};
    schema["properties"].update(
        {{"apiVersion", {{"type", "string"}}},
         {"kind", {{"type", "string"}}},
         {"metadata", reference_to(add_built_in("apimachinery.pkg.apis.meta.v1.ObjectMeta"))}});
    return name;
  }

  Json schemas_ = Json::object();
};

Json parameters_in(const char* place, std::initializer_list<const char*> names) {
  Json list = Json::array();
  for (const char* name : names) {
    list.push_back({{"name", name},
                    {"in", place},
                    {"required", place == std::string_view("path")},
                    {"schema", {{"type", "string"}}}});
  }
  return list;
}

Json content_of(const std::vector<const char*>& media_types, const Json& schema) {
  Json content;
  for (const char* type : media_types) content[type]["schema"] = schema;
  return content;
}

/// kubectl finds a kind by its paths. It learns from them that the server validates fields, and
/// which patches the server takes.
void add_paths(Json& paths, const core::Kind& kind, const GroupVersion& version,
               const Json& schema) {
  const Json object = content_of({"application/json"}, schema);
  const auto operation = [&](const char* action, const Json& body, const Json& answer) {
    Json json{{"x-kubernetes-action", action},
              {"x-kubernetes-group-version-kind", Components::type_of(kind, version.version)}};
    json["responses"]["200"]["description"] = "OK";
    if (!answer.is_null()) json["responses"]["200"]["content"] = answer;
    if (body.is_null()) return json;
    json["requestBody"] = {{"required", true}, {"content", body}};
    json["parameters"] = parameters_in("query", {"dryRun", "fieldManager", "fieldValidation"});
    return json;
  };
  std::vector patches{"application/apply-patch+yaml", "application/json-patch+json",
                      "application/merge-patch+json"};
  if (!kind.schema.built_in_type().empty())
    patches.push_back("application/strategic-merge-patch+json");

  const std::string collection = fmt::format(
      "/{}/{}{}", version.path(), kind.namespaced ? "namespaces/{namespace}/" : "", kind.plural);
  paths[collection] = {{"get", operation("list", nullptr, nullptr)},
                       {"post", operation("post", object, object)}};
  if (kind.namespaced) paths[collection]["parameters"] = parameters_in("path", {"namespace"});
  paths[collection + "/{name}"] = {
      {"parameters", kind.namespaced ? parameters_in("path", {"name", "namespace"})
                                     : parameters_in("path", {"name"})},
      {"get", operation("get", nullptr, object)},
      {"put", operation("put", object, object)},
      {"patch", operation("patch", content_of(patches, {{"type", "object"}}), object)},
      {"delete", operation("delete", nullptr, nullptr)}};
}

Json openapi_info() {
  return {{"title", "Kubernetes"}, {"version", kubernetes_release}};
}

}  // namespace

Json openapi_index(const std::vector<ApiGroup>& groups) {
  Json paths;
  for (const ApiGroup& group : groups) {
    for (const GroupVersion& version : group.versions)
      paths[version.path()]["serverRelativeURL"] = "/openapi/v3/" + version.path();
  }
  return {{"paths", paths}};
}

Json openapi_document(const GroupVersion& version) {
  Components components;
  Json paths;
  for (const core::Kind* kind : version.kinds)
    add_paths(paths, *kind, version, reference_to(components.add_kind(*kind, version.version)));
  return {{"openapi", "3.0.0"},
          {"info", openapi_info()},
          {"paths", paths},
          {"components", {{"schemas", components.schemas()}}}};
}

Response empty_openapi_v2(std::string_view accept) {
  // Field 1 of the protobuf form is `swagger`.
  if (accept.find("protobuf") != std::string_view::npos)
    return {200, "\n\0032.0", "application/octet-stream"};
  return {200, to_text({{"swagger", "2.0"},
                        {"info", openapi_info()},
                        {"paths", Json::object()},
                        {"definitions", Json::object()}})};
}

}  // namespace stalemate::api::kubernetes
