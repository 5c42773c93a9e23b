#include "kubernetes/kinds/metadata.hpp"

#include <fmt/core.h>

#include "kubernetes/kinds/syntax.hpp"
#include "kubernetes/refusal.hpp"
#include "kubernetes/resources.hpp"
#include "stalemate/records/balancers.hpp"

namespace stalemate::api::kubernetes {
namespace {

constexpr int grace_period_s = 30;

Json encode_owner(const core::OwnerReference& owner) {
  const Resource* resource = resource_of_kind(owner.kind);
  Json json{{"apiVersion", resource != nullptr ? resource->api_version() : "v1"},
            {"kind", owner.kind},
            {"name", owner.name},
            {"uid", uid_text(owner.uid)}};
  put_if_set(json, "controller", owner.controller);
  put_if_set(json, "blockOwnerDeletion", owner.blocks_owner_deletion);
  return json;
}

core::OwnerReference decode_owner(Document reference) {
  const auto required = [&](const char* key) {
    std::string text = reference.take_text(key);
    if (text.empty()) invalid(reference.path_to(key) + ": Required value");
    return text;
  };
  const std::string api_version = required("apiVersion");
  const std::string kind = required("kind");
  const Resource* resource = resource_of_kind(kind);
  // The collector could not look it up, and would take it for gone.
  if (resource == nullptr || !resource->namespaced || resource->group != group_of(api_version)) {
    not_modelled(fmt::format("an owner of the kind {} of {}", kind, api_version));
  }
  return {resource->kind, required("name"), uid_from(required("uid")),
          reference.take_flag("controller"), reference.take_flag("blockOwnerDeletion")};
}

/// Returns those that encode_owner() would not spell as they were sent.
Json decode_owners(Document& metadata, core::Object& object) {
  Json unusual = Json::array();
  for (Document& reference : metadata.take_documents("ownerReferences")) {
    const core::OwnerReference owner = decode_owner(reference);
    if (std::ranges::count(object.owners, owner) > 0) continue;
    object.owners.push_back(owner);
    if (reference.left() != encode_owner(owner)) unusual.push_back(reference.left());
  }
  return unusual;
}

Json encode_owners(const core::Object& object, const Json& unusual) {
  Json owners = Json::array();
  for (const core::OwnerReference& owner : object.owners) {
    const auto sent = std::find_if(unusual.begin(), unusual.end(), [&](const Json& reference) {
      return decode_owner({reference, ""}) == owner;
    });
    owners.push_back(sent != unusual.end() ? *sent : encode_owner(owner));
  }
  return owners;
}

void decode_name(Document& metadata, core::Object& object) {
  core::FullName& path = object.key.name;
  const std::string name = metadata.take_text("name");
  const std::string ns = metadata.take_text("namespace", path.ns);
  if (!path.ns.empty() && ns != path.ns) {
    malformed(fmt::format(
        "the namespace of the object ({}) does not match the namespace on the request ({})", ns,
        path.ns));
  }
  if (!path.name.empty()) return check_name(name, path.name);
  if (name.empty()) invalid("metadata.name: Required value: name or generateName is required");
  const bool dotless =
      object.key.kind == core::namespace_kind || object.key.kind == core::service_kind;
  if (dotless ? !is_dns_label(name) : !is_dns_subdomain(name)) {
    invalid(fmt::format(R"(metadata.name: Invalid value: "{}": must be a lowercase RFC 1123 {})",
                        name, dotless ? "label" : "subdomain"));
  }
  path.name = name;
}

void check_finalizer(const std::string& name) {
  const bool standard = name == core::orphan_finalizer || name == core::foreground_finalizer ||
                        name == core::namespace_finalizer;
  if (standard || (is_qualified_name(name) && name.find('/') != std::string::npos)) return;
  invalid(fmt::format(
      R"(metadata.finalizers: Invalid value: "{}": it needs the form example.com/name)", name));
}

}  // namespace

bool is_metadata_field(std::string_view key) {
  constexpr auto fields = std::to_array<std::string_view>(
      {"name", "generateName", "namespace", "selfLink", "uid", "resourceVersion", "generation",
       "creationTimestamp", "deletionTimestamp", "deletionGracePeriodSeconds", "labels",
       "annotations", "ownerReferences", "finalizers", "managedFields"});
  return std::ranges::count(fields, key) > 0;
}

void encode_metadata(const core::Object& object, Json& json) {
  const Json unusual_owners = std::move(json["ownerReferences"]);
  json.erase("ownerReferences");
  json["name"] = object.name();
  put_if_set(json, "namespace", object.ns());
  json["uid"] = uid_text(object.uid);
  json["resourceVersion"] = std::to_string(object.version);
  put_if_set(json, "generation", object.generation);
  json["creationTimestamp"] = time_text(object.created);
  if (object.deleted) {
    json["deletionTimestamp"] = time_text(*object.deleted);
    json["deletionGracePeriodSeconds"] = object.in_grace_period ? grace_period_s : 0;
  }
  put_if_set(json, "labels", object.labels);
  put_if_set(json, "finalizers", object.finalizers);
  put_if_set(json, "ownerReferences", encode_owners(object, unusual_owners));
}

Json decode_metadata(Document metadata, core::Object& object) {
  decode_name(metadata, object);
  object.uid = uid_from(metadata.take_text("uid"));
  object.version = version_from(metadata.take_text("resourceVersion"));
  // The core asks only whether there is one: the time is its own to set.
  if (!metadata.take_text("deletionTimestamp").empty()) object.deleted = WallTime{};
  object.labels = metadata.take_map("labels");
  check_labels(object.labels, "metadata.labels");
  object.finalizers = metadata.take_texts("finalizers");
  std::ranges::for_each(object.finalizers, check_finalizer);

  Json kept = Json::object();
  put_if_set(kept, "ownerReferences", decode_owners(metadata, object));
  put_if_set(kept, "generateName", metadata.take_text("generateName"));
  put_if_set(kept, "annotations", metadata.take_map("annotations"));
  return kept;
}

}  // namespace stalemate::api::kubernetes
