// CustomResourceDefinition: the description of a kind, as an object. Its kind is served as soon as
// it is stored, so of its status only `storedVersions` is kept, and the rest is derived.
#include "definitions/definition.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "definitions/defined_kind.hpp"
#include "objects/metadata_rules.hpp"
#include "stalemate/core/manifests/manifest.hpp"
#include "stalemate/core/manifests/syntax.hpp"
#include "stalemate/core/objects/definitions.hpp"

namespace stalemate::core {
namespace {

using manifest::Json;

void decode_definition(manifest::Document& document, Object& definition, const Object* stored) {
  const Json stored_versions = member_of(document.take("status"), "storedVersions");
  if (!stored_versions.empty())
    definition.status = Payload(manifest::to_json_text(stored_versions));
  Json spec = document.take("spec");
  default_definition(spec);
  const JsonText text = manifest::to_json_text(spec);
  if (stored != nullptr && stored->spec.as<DefinitionSpec>().json == text) {
    definition.spec = stored->spec;
    return;
  }
  FieldErrors errors;
  auto kind = std::make_shared<const Kind>(read_defined_kind(spec, errors));
  if (definition.name() != definition_name_of(*kind))
    errors.invalid("metadata.name", definition.name(),
                   R"(must be spec.names.plural+"."+spec.group)");
  if (!errors.empty()) manifest::invalid(errors.status(definition).error().message);
  definition.spec = Payload(DefinitionSpec{text, std::move(kind)});
}

Json conditions_of(const Object& definition) {
  const auto condition = [](const char* type, bool holds, const char* reason,
                            const std::string& message, WallTime since) {
    return Json{{"type", type},
                {"status", holds ? "True" : "False"},
                {"reason", reason},
                {"message", message},
                {"lastTransitionTime", manifest::time_text(since)}};
  };
  const auto& spec = definition.spec.as<DefinitionSpec>();
  const WallTime created = definition.created;
  Json conditions = Json::array();
  if (spec.taken_name.empty()) {
    conditions.push_back(
        condition("NamesAccepted", true, "NoConflicts", "no conflicts found", created));
    conditions.push_back(condition("Established", true, "InitialNamesAccepted",
                                   "the initial names have been accepted", created));
  } else {
    const char* reason = spec.taken_name == spec.kind->list_kind()       ? "ListKindConflict"
                         : spec.taken_name == spec.kind->manifest_kind() ? "KindConflict"
                                                                         : "NameConflict";
    conditions.push_back(condition("NamesAccepted", false, reason,
                                   fmt::format(R"("{}" is already in use)", spec.taken_name),
                                   created));
    conditions.push_back(
        condition("Established", false, "NotAccepted", "not all names are accepted", created));
  }
  if (definition.deleted && definition.has_finalizer(definition_finalizer)) {
    conditions.push_back(condition("Terminating", true, "InstanceDeletionInProgress",
                                   "CustomResource deletion is in progress", *definition.deleted));
  }
  return conditions;
}

/// The status holds this list.
Json stored_versions_of(const Object& definition) {
  const JsonText& text = definition.status.as<JsonText>();
  return text.text().empty() ? Json::array() : manifest::from_json_text(text);
}

void encode_definition(const Object& definition, Json& json) {
  const auto& spec = definition.spec.as<DefinitionSpec>();
  json["spec"] = manifest::from_json_text(spec.json);
  json["status"] = {{"acceptedNames", spec.taken_name.empty()
                                          ? json["spec"]["names"]
                                          : Json{{"kind", ""}, {"plural", spec.kind->plural}}},
                    {"conditions", conditions_of(definition)},
                    {"storedVersions", stored_versions_of(definition)}};
  json["metadata"].erase("deletionGracePeriodSeconds");
}

/// The version that is stored now joins the list, and each that is on it must stay defined.
void settle_stored_versions(Object& definition, FieldErrors& errors) {
  const Json versions =
      manifest::from_json_text(definition.spec.as<DefinitionSpec>().json)["versions"];
  Json stored = stored_versions_of(definition);
  for (const Json& version : versions) {
    if (member_of(version, "storage") != true ||
        std::count(stored.begin(), stored.end(), version["name"]) > 0)
      continue;
    stored.push_back(version["name"]);
  }
  for (std::size_t i = 0; i < stored.size(); ++i) {
    if (std::none_of(versions.begin(), versions.end(),
                     [&](const Json& version) { return version["name"] == stored[i]; }))
      errors.invalid(item_path("status.storedVersions", i), stored[i],
                     "missing from spec.versions");
  }
  definition.status = Payload(manifest::to_json_text(stored));
}

void check_approval(const Object& definition, const Kind& kind, FieldErrors& errors) {
  const std::string domain = "." + kind.group;
  if (!domain.ends_with(".k8s.io") && !domain.ends_with(".kubernetes.io")) return;
  constexpr std::string_view path = "metadata.annotations[api-approved.kubernetes.io]";
  const Json remainder = manifest::from_json_text(definition.remainder);
  const std::string_view approval = text_in(member_of(
      manifest::member_at(remainder, "metadata.annotations"), "api-approved.kubernetes.io"));
  if (approval.empty()) {
    errors.required(path, "a group of Kubernetes itself needs this annotation");
  } else if (!approval.starts_with("unapproved") &&
             approval.find("://") == std::string_view::npos) {
    errors.invalid(path, approval, "must be a URL, or start with 'unapproved'");
  }
}

Status admit_definition(Object& definition, const Object* stored) {
  const std::shared_ptr<const Kind> kind = definition.spec.as<DefinitionSpec>().kind;
  if (!kind) return invalid(definition, "describes no kind");
  FieldErrors errors;
  check_approval(definition, *kind, errors);
  settle_stored_versions(definition, errors);
  if (stored != nullptr) {
    const auto& was = stored->spec.as<DefinitionSpec>();
    const auto scope_of = [](const Kind& scoped) {
      return scoped.namespaced ? "Namespaced" : "Cluster";
    };
    errors.check_unchanged("spec.group", kind->group, was.kind->group);
    errors.check_unchanged("spec.names.plural", kind->plural, was.kind->plural);
    if (was.taken_name.empty()) {
      errors.check_unchanged("spec.scope", scope_of(*kind), scope_of(*was.kind));
      errors.check_unchanged("spec.names.kind", kind->manifest_kind(), was.kind->manifest_kind());
    }
  }
  return errors.status(definition);
}

}  // namespace

std::string definition_name_of(const Kind& kind) {
  return fmt::format("{}.{}", kind.plural, kind.group);
}

void add_definition_rules(Kind& kind) {
  static const manifest::Codec codec{{"spec", "status"}, encode_definition, decode_definition};
  kind.admit = admit_definition;
  kind.put_needs_version = true;
  kind.codec = &codec;
}

}  // namespace stalemate::core
