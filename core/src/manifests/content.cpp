#include "manifests/content.hpp"

#include <fmt/core.h>

#include "stalemate/core/manifests/schema_node.hpp"

namespace stalemate::core::manifest {
namespace {

bool holds_documents(const Object& object) {
  return object.spec.can_be<JsonText>() && object.status.can_be<JsonText>();
}

/// No document is no payload, which a controller may read as any type.
Payload payload_of(const Json& json) {
  return json.empty() ? Payload() : Payload(to_json_text(json));
}

void keep_typed_content(Document& document, Object& object, const Object* stored) {
  for (const auto& [field, value] : document.left().items()) {
    if (field == "metadata" || value.empty()) continue;
    not_modelled(
        fmt::format("{} of a {}, whose C++ type has no JSON form,", field, object.key.kind));
  }
  document.take("spec");
  document.take("status");
  if (stored == nullptr) return;
  object.spec = stored->spec;
  object.status = stored->status;
}

}  // namespace

const Codec& metadata_only_codec() {
  static const Codec codec{.fields = {"spec", "status"}, .decode = keep_typed_content};
  return codec;
}

void encode_content(const Kind& kind, const Object& object, Json& json) {
  if (!holds_documents(object)) return;
  fill_in(json, from_json_text(object.spec.as<JsonText>()));
  put_if_set(json, "status", from_json_text(object.status.as<JsonText>()));
  if (kind.has_status && !kind.schema.built_in_type().empty() && !json.contains("status")) {
    if (const Schema::Node* status = kind.schema.root()->property("status"))
      normalise(json["status"] = Json::object(), *status);
  }
}

void decode_content(const Kind& kind, Document& document, Object& object, const Object* stored) {
  if (stored != nullptr && !holds_documents(*stored))
    return keep_typed_content(document, object, stored);
  if (kind.has_status) object.status = payload_of(document.take_document("status").left());
  object.spec = payload_of(std::exchange(document.left(), Json::object()));
}

}  // namespace stalemate::core::manifest
