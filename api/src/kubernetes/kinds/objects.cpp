#include "kubernetes/kinds/objects.hpp"

#include <fmt/core.h>

#include "kubernetes/kinds/document.hpp"
#include "kubernetes/kinds/kinds.hpp"
#include "kubernetes/kinds/metadata.hpp"
#include "kubernetes/refusal.hpp"
#include "stalemate/records/statefulsets.hpp"

namespace stalemate::api::kubernetes {
namespace {

void check_type(Document& document, const Target& target) {
  const std::string kind(target.resource->kind);
  const std::string sent_kind = document.take_text("kind", kind);
  const std::string sent_version = document.take_text("apiVersion", target.api_version);
  if (sent_kind != kind || sent_version != target.api_version) {
    malformed(fmt::format("the body is a {} of {}, and the path takes a {} of {}", sent_kind,
                          sent_version, kind, target.api_version));
  }
}

}  // namespace

Json encode(const core::Object& object, const Target& target) {
  Json json = from_json_text(object.remainder);
  json["kind"] = object.key.kind;
  json["apiVersion"] = target.api_version;
  encode_metadata(object, json["metadata"]);
  if (target.resource->encode != nullptr) target.resource->encode(object, json);
  return json;
}

std::string encode_text(const core::Object& object, const Target& target) {
  Json json = encode(object, target);
  if (object.key.kind != core::revision_kind) return to_text(json);
  json.erase("data");
  std::string text = to_text(json);
  text.pop_back();
  return fmt::format(R"({},"data":{}}})", text, data_text_of(object));
}

core::Object decode(Json json, std::string_view text, const Target& target,
                    const core::Object* stored) {
  Document document(std::move(json), "");
  check_type(document, target);
  core::Object object{.key = target.key()};
  Json kept = decode_metadata(document.take_document("metadata"), object);
  for (const std::string& field : unknown_fields(document.left(), *target.resource)) {
    document.left().erase(field);
  }
  put_if_set(document.left(), "metadata", std::move(kept));

  if (object.key.kind == core::revision_kind) spell_out_data(document, text, stored);
  target.resource->decode(document, object, stored);
  if (document.has("metadata") && document.left()["metadata"].empty()) document.take("metadata");
  object.remainder = to_json_text(document.left());
  return object;
}

std::vector<std::string> unknown_fields(const Json& json, const Resource& resource) {
  std::vector<std::string> unknown;
  if (!json.is_object()) return unknown;
  for (const auto& [key, value] : json.items()) {
    if (key == "metadata" && value.is_object()) {
      for (const auto& member : value.items()) {
        if (!is_metadata_field(member.key())) unknown.push_back("metadata." + member.key());
      }
    } else if (key != "kind" && key != "apiVersion" && key != "metadata" &&
               std::ranges::count(resource.fields, key) == 0) {
      unknown.push_back(key);
    }
  }
  return unknown;
}

}  // namespace stalemate::api::kubernetes
