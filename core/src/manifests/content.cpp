#include "manifests/content.hpp"

#include <fmt/format.h>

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

/// What a built-in kind shows before any status is written. It is null for other kinds.
Json blank_status(const Kind& kind) {
  if (kind.schema.built_in_type().empty()) return nullptr;
  const Schema::Node* node = kind.schema.root()->property("status");
  Json status;
  if (node != nullptr) normalise(status = Json::object(), *node);
  return status;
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
  if (!kind.has_status || json.contains("status")) return;
  if (Json blank = blank_status(kind); !blank.is_null()) json["status"] = std::move(blank);
}

void decode_content(const Kind& kind, Document& document, Object& object, const Object* stored) {
  if (stored != nullptr && !holds_documents(*stored))
    return keep_typed_content(document, object, stored);
  if (kind.has_status) {
    const Json status = document.take_document("status").left();
    object.status = status == blank_status(kind) ? Payload() : payload_of(status);
  }
  object.spec = payload_of(std::exchange(document.left(), Json::object()));
}

}  // namespace stalemate::core::manifest
