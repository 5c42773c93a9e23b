// CustomResourceDefinition: the description of a kind, as an object.
#include "kinds/definition.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "objects/metadata_rules.hpp"
#include "stalemate/core/manifests/manifest.hpp"
#include "stalemate/core/manifests/syntax.hpp"
#include "stalemate/core/objects/names.hpp"

namespace stalemate::core {
namespace {

using manifest::Document;
using manifest::Json;

/// From ".spec.replicas" to "/spec/replicas".
std::string take_pointer(Document& scale, const char* key, bool required) {
  std::string path = scale.take_text(key);
  if (path.empty() && !required) return path;
  const bool rooted = path.starts_with(".spec.") || path.starts_with(".status.");
  if (!rooted || path.find_first_of("/~[") != std::string::npos)
    manifest::invalid(scale.path_to(key) + ": must be a path below .spec or .status");
  std::ranges::replace(path, '.', '/');
  return path;
}

void read_version_rules(Document& version, Kind& kind) {
  Document schema = version.take_document("schema");
  if (!schema.has("openAPIV3Schema"))
    manifest::invalid(schema.path_to("openAPIV3Schema") + ": Required value");
  kind.schema = Schema(manifest::dump(schema.take("openAPIV3Schema")));
  Document subresources = version.take_document("subresources");
  kind.has_status = subresources.has("status");
  if (!subresources.has("scale")) return;
  Document scale = subresources.take_document("scale");
  kind.scale = {take_pointer(scale, "specReplicasPath", true),
                take_pointer(scale, "statusReplicasPath", true),
                take_pointer(scale, "labelSelectorPath", false)};
}

void read_versions(Document& spec, Kind& kind) {
  kind.versions.clear();
  std::optional<Json> rules;
  int stored_versions = 0;
  for (Document& version : spec.take_documents("versions")) {
    const std::string name = version.take_text("name");
    if (!is_dns_label(name))
      manifest::invalid(version.path_to("name") + ": must be a lowercase RFC 1123 label");
    const bool stored = version.take_flag("storage");
    if (stored) ++stored_versions;
    if (!version.take_flag("served")) continue;
    kind.versions.insert(stored ? kind.versions.begin() : kind.versions.end(), name);
    const Json own = Json::array({version.left()["schema"], version.left()["subresources"]});
    if (rules && *rules != own)
      manifest::not_modelled("a schema or a subresource that differs between versions");
    rules = own;
    read_version_rules(version, kind);
  }
  if (stored_versions != 1)
    manifest::invalid("spec.versions: exactly one must be marked as storage");
  if (kind.versions.empty()) manifest::not_modelled("a definition with no served version");
}

Kind read_defined_kind(Document spec) {
  Document names = spec.take_document("names");
  const std::string name = names.take_text("kind");
  if (name.empty() || !is_label_value(name) || name.find_first_of("._") != std::string::npos)
    manifest::invalid("spec.names.kind: must be letters and digits");
  if (!spec.has("scope")) manifest::invalid("spec.scope: Required value");
  Kind kind{.name = name,
            .namespaced = spec.take_choice("scope", {"Namespaced", "Cluster"}) == 0,
            .has_generation = true,
            .group = spec.take_text("group"),
            .plural = names.take_text("plural"),
            .short_names = names.take_texts("shortNames"),
            .put_needs_version = true,
            .is_defined = true};
  if (!is_dns_label(kind.plural))
    manifest::invalid("spec.names.plural: must be a lowercase RFC 1123 label");
  if (!is_dns_subdomain(kind.group) || kind.group.find('.') == std::string::npos)
    manifest::invalid("spec.group: must be a domain with at least one dot");
  spec.refuse_if_set("preserveUnknownFields");
  if (spec.take_document("conversion").take_text("strategy", "None") != "None")
    manifest::not_modelled("a conversion webhook");
  read_versions(spec, kind);
  return kind;
}

void decode_definition(Document& document, Object& definition, const Object* /*stored*/) {
  document.take("status");
  Document spec = document.take_document("spec");
  definition.spec = Payload(DefinitionSpec{manifest::to_json_text(spec.left()),
                                           std::make_shared<const Kind>(read_defined_kind(spec))});
}

/// Its kind is served as soon as it is stored, so its status is always the same.
void encode_definition(const Object& definition, Json& json) {
  const auto& spec = definition.spec.as<DefinitionSpec>();
  json["spec"] = manifest::from_json_text(spec.json);
  Json& status = json["status"];
  status["acceptedNames"] = json["spec"]["names"];
  status["storedVersions"] = Json::array({spec.kind->versions.front()});
  for (const char* type : {"NamesAccepted", "Established"}) {
    status["conditions"].push_back(
        {{"type", type},
         {"status", "True"},
         {"lastTransitionTime", manifest::time_text(definition.created)}});
  }
}

Status admit_definition(Object& definition, const Object* stored) {
  const auto& kind = definition.spec.as<DefinitionSpec>().kind;
  if (!kind) return invalid(definition, "describes no kind");
  const std::string name = fmt::format("{}.{}", kind->plural, kind->group);
  if (definition.name() != name) return invalid(definition, "must have the metadata.name " + name);
  if (!definition.owners.empty())
    return Error{Code::unimplemented, "an owner of a definition is not modelled by this server"};
  if (stored == nullptr) return Done{};
  const Kind& was = *stored->spec.as<DefinitionSpec>().kind;
  if (was.manifest_kind() != kind->manifest_kind() || was.namespaced != kind->namespaced)
    return invalid(definition, "cannot change its kind or its scope");
  return Done{};
}

}  // namespace

void add_definition_rules(Kind& kind) {
  static const manifest::Codec codec{{"spec", "status"}, encode_definition, decode_definition};
  kind.admit = admit_definition;
  kind.codec = &codec;
}

}  // namespace stalemate::core
