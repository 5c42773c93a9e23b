#include "manifests/metadata.hpp"

#include <array>

#include <fmt/format.h>

#include "stalemate/core/manifests/syntax.hpp"

namespace stalemate::core::manifest {
namespace {

Json encode_owner(const KindRegistry& kinds, const OwnerReference& owner) {
  const Kind* kind = kinds.find(owner.kind);
  Json json{{"apiVersion", kind != nullptr ? kind->api_version() : "v1"},
            {"kind", owner.kind.substr(0, owner.kind.find('.'))},
            {"name", owner.name},
            {"uid", uid_text(owner.uid)}};
  put_if_set(json, "controller", owner.controller);
  put_if_set(json, "blockOwnerDeletion", owner.blocks_owner_deletion);
  return json;
}

OwnerReference decode_owner(const KindRegistry& kinds, Document reference,
                            const Object& dependent) {
  const auto required = [&](const char* key) {
    std::string text = reference.take_text(key);
    if (text.empty()) invalid(reference.path_to(key) + ": Required value");
    return text;
  };
  const std::string api_version = required("apiVersion");
  const std::string kind = required("kind");
  const Kind* found = kinds.find_in_group(group_of(api_version), kind);
  // The collector leaves alone an object whose owner it cannot look up.
  const bool can_be_found = found != nullptr && (!found->namespaced || !dependent.ns().empty());
  return {can_be_found ? found->name : unknown_owner_kind(api_version, kind), required("name"),
          uid_from(required("uid")), reference.take_flag("controller"),
          reference.take_flag("blockOwnerDeletion")};
}

/// Returns those that encode_owner() would not spell as they were sent. A registry that is older
/// than the owner's kind could not.
Json decode_owners(const KindRegistry& kinds, Document& metadata, Object& object) {
  Json unusual = Json::array();
  for (Document& reference : metadata.take_documents("ownerReferences")) {
    const OwnerReference owner = decode_owner(kinds, reference, object);
    if (std::ranges::count(object.owners, owner) > 0) continue;
    object.owners.push_back(owner);
    if (reference.left() != encode_owner(kinds, owner) || is_unknown_owner_kind(owner.kind) ||
        kinds.find(owner.kind)->is_defined)
      unusual.push_back(reference.left());
  }
  return unusual;
}

Json encode_owners(const KindRegistry& kinds, const Object& object, const Json& unusual) {
  Json owners = Json::array();
  for (const OwnerReference& owner : object.owners) {
    const auto sent = std::find_if(unusual.begin(), unusual.end(), [&](const Json& reference) {
      Document in(reference, "");
      return uid_from(in.take_text("uid")) == owner.uid && in.take_text("name") == owner.name &&
             in.take_flag("controller") == owner.controller &&
             in.take_flag("blockOwnerDeletion") == owner.blocks_owner_deletion;
    });
    owners.push_back(sent != unusual.end() ? *sent : encode_owner(kinds, owner));
  }
  return owners;
}

void decode_name(Document& metadata, Object& object) {
  FullName& path = object.key.name;
  const std::string name = metadata.take_text("name");
  const std::string ns = metadata.take_text("namespace", path.ns);
  if (!path.ns.empty() && ns != path.ns) {
    malformed(fmt::format(
        "the namespace of the object ({}) does not match the namespace on the request ({})", ns,
        path.ns));
  }
  if (!path.name.empty()) return check_name(name, path.name);
  if (name.empty()) invalid("metadata.name: Required value: name or generateName is required");
  path.name = name;
}

}  // namespace

bool is_metadata_field(std::string_view key) {
  constexpr auto fields = std::to_array<std::string_view>(
      {"name", "generateName", "namespace", "selfLink", "uid", "resourceVersion", "generation",
       "creationTimestamp", "deletionTimestamp", "deletionGracePeriodSeconds", "labels",
       "annotations", "ownerReferences", "finalizers", "managedFields"});
  return std::ranges::count(fields, key) > 0;
}

void encode_metadata(const KindRegistry& kinds, const Object& object, Json& json) {
  const Json unusual_owners = std::move(json["ownerReferences"]);
  json.erase("ownerReferences");
  json["name"] = object.name();
  put_if_set(json, "namespace", object.ns());
  json["uid"] = uid_text(object.uid);
  if (object.version != 0) json["resourceVersion"] = std::to_string(object.version);
  put_if_set(json, "generation", object.generation);
  json["creationTimestamp"] = time_text(object.created);
  if (object.deleted) {
    json["deletionTimestamp"] =
        time_text(*object.deleted + std::chrono::seconds(object.grace_period_s));
    json["deletionGracePeriodSeconds"] = object.grace_period_s;
  }
  put_if_set(json, "labels", object.labels);
  put_if_set(json, "finalizers", object.finalizers);
  put_if_set(json, "managedFields", from_json_text(object.managed_fields));
  put_if_set(json, "ownerReferences", encode_owners(kinds, object, unusual_owners));
}

Json decode_metadata(const KindRegistry& kinds, Document metadata, Object& object) {
  decode_name(metadata, object);
  object.uid = uid_from(metadata.take_text("uid"));
  object.version = version_from(metadata.take_text("resourceVersion"));
  // The core asks only whether there is one: the time is its own to set.
  if (!metadata.take_text("deletionTimestamp").empty()) object.deleted = WallTime{};
  object.labels = metadata.take_map("labels");
  object.finalizers = metadata.take_texts("finalizers");
  if (const Json managers = metadata.take("managedFields");
      managers.is_array() && !managers.empty())
    object.managed_fields = to_json_text(managers);

  Json kept = Json::object();
  put_if_set(kept, "ownerReferences", decode_owners(kinds, metadata, object));
  put_if_set(kept, "generateName", metadata.take_text("generateName"));
  put_if_set(kept, "annotations", metadata.take_map("annotations"));
  return kept;
}

}  // namespace stalemate::core::manifest
