#include <algorithm>

#include "kinds/basic_kinds.hpp"
#include "objects/field_errors.hpp"
#include "stalemate/core/manifests/manifest.hpp"
#include "stalemate/core/objects/names.hpp"

namespace stalemate::core {
namespace {

using manifest::Document;
using manifest::Json;

// The core has one list of finalizers, and on the wire a namespace has a second one in its spec.
// `kubernetes` is in the core's list under its own name. The others are in the spec's payload, and
// this one stands for them all.
constexpr std::string_view spec_finalizer = "stalemate.example/namespace-spec";

std::vector<std::string> spec_finalizers_of(const Object& space) {
  std::vector<std::string> names = manifest::from_json_text(space.spec.as<JsonText>())
                                       .value("finalizers", std::vector<std::string>());
  if (!space.has_finalizer(namespace_finalizer)) {
    std::erase(names, namespace_finalizer);
  } else if (std::ranges::count(names, namespace_finalizer) == 0) {
    names.emplace_back(namespace_finalizer);
  }
  return names;
}

std::vector<std::string> metadata_finalizers_of(const Object& space) {
  std::vector<std::string> names = space.finalizers;
  std::erase(names, namespace_finalizer);
  std::erase(names, spec_finalizer);
  return names;
}

void set_spec_finalizers(Object& space, const std::vector<std::string>& names) {
  const auto own = static_cast<std::size_t>(std::ranges::count(names, namespace_finalizer));
  std::erase(space.finalizers, namespace_finalizer);
  std::erase(space.finalizers, spec_finalizer);
  if (own > 0) space.finalizers.emplace_back(namespace_finalizer);
  space.spec = {};
  if (own == names.size()) return;
  space.finalizers.emplace_back(spec_finalizer);
  space.spec = Payload(manifest::to_json_text({{"finalizers", names}}));
}

std::vector<std::string> take_spec_finalizers(Document& document) {
  std::vector<std::string> names = document.take_document("spec").take_texts("finalizers");
  for (const std::string& name : names) {
    if (name == namespace_finalizer ||
        (is_qualified_name(name) && name.find('/') != std::string::npos))
      continue;
    manifest::invalid("spec.finalizers: Invalid value: it needs the form example.com/name");
  }
  return names;
}

const char* phase_of(const Object& space) {
  return space.deleted ? "Terminating" : "Active";
}

void encode_namespace(const Object& space, Json& json) {
  Json& metadata = json["metadata"];
  metadata.erase("finalizers");
  metadata.erase("deletionGracePeriodSeconds");
  manifest::put_if_set(metadata, "finalizers", metadata_finalizers_of(space));
  manifest::put_if_set(json["spec"] = Json::object(), "finalizers", spec_finalizers_of(space));
  json["status"] = manifest::from_json_text(space.status.as<JsonText>());
  json["status"]["phase"] = phase_of(space);
}

void decode_namespace(Document& document, Object& space, const Object* stored) {
  set_spec_finalizers(
      space, stored != nullptr ? spec_finalizers_of(*stored) : take_spec_finalizers(document));
  document.take("spec");
  if (stored != nullptr) space.spec = stored->spec;
  // A manifest cannot show how the two lists are interleaved.
  if (stored != nullptr && metadata_finalizers_of(space) == metadata_finalizers_of(*stored))
    space.finalizers = stored->finalizers;
  // The phase is not stored. A wrong one is kept here, for admit_namespace_status() to refuse.
  Json status = document.take_document("status").left();
  status.emplace("phase", "Active");
  if (stored != nullptr && status["phase"] == phase_of(*stored)) status.erase("phase");
  space.status = Payload(manifest::to_json_text(status));
}

Status admit_namespace_status(Object& space, const Object& stored) {
  const Json status = manifest::from_json_text(space.status.as<JsonText>());
  FieldErrors errors;
  if (status.contains("phase"))
    errors.invalid("status.Phase", status["phase"], std::string("may only be ") + phase_of(stored));
  return errors.status(space);
}

Status admit_namespace(Object& space, const Object* stored) {
  space.labels["kubernetes.io/metadata.name"] = space.name();
  const bool held = stored == nullptr || !stored->deleted;
  if (held && !space.has_finalizer(namespace_finalizer))
    space.finalizers.emplace_back(namespace_finalizer);
  return Done{};
}

}  // namespace

Object manifest::with_spec_finalizers(Object space, Json json) {
  Document document(std::move(json), "");
  set_spec_finalizers(space, take_spec_finalizers(document));
  return space;
}

Kind declare_namespace() {
  static const manifest::Codec codec{{"spec", "status"}, encode_namespace, decode_namespace};
  return {.name = namespace_kind,
          .namespaced = false,
          .admit = admit_namespace,
          .admit_status = admit_namespace_status,
          .group = "",
          .short_names = {"ns"},
          .names_may_have_dots = false,
          .delete_returns_object = true,
          .selectable_fields = {"status.phase"},
          .codec = &codec};
}

}  // namespace stalemate::core
