#include "kinds/basic_kinds.hpp"
#include "rules/document_rules.hpp"
#include "stalemate/core/manifests/manifest.hpp"

namespace stalemate::core {
namespace {

void encode_config_map(const Object& map, manifest::Json& json) {
  const auto& content = map.spec.as<ConfigMapData>();
  manifest::put_if_set(json, "data", content.data);
  manifest::put_if_set(json, "binaryData", content.binary_data);
  if (content.immutable) json["immutable"] = *content.immutable;
}

void decode_config_map(manifest::Document& document, Object& map, const Object* /*stored*/) {
  ConfigMapData content{document.take_map("data"), document.take_map("binaryData")};
  if (document.has("immutable")) content.immutable = document.take_flag("immutable");
  map.spec = Payload(std::move(content));
}

void check_still_the_same(FieldErrors& errors, const ConfigMapData& content,
                          const ConfigMapData& was) {
  constexpr std::string_view reason = "field is immutable when `immutable` is set";
  if (content.immutable != was.immutable) errors.forbidden("immutable", reason);
  if (content.data != was.data) errors.forbidden("data", reason);
  if (content.binary_data != was.binary_data) errors.forbidden("binaryData", reason);
}

Status admit_config_map(Object& map, const Object* stored) {
  const auto& content = map.spec.as<ConfigMapData>();
  FieldErrors errors;
  if (stored != nullptr && stored->spec.as<ConfigMapData>().immutable == true)
    check_still_the_same(errors, content, stored->spec.as<ConfigMapData>());
  std::size_t bytes = 0;
  for (const auto& [key, value] : content.data) {
    check_data_key(errors, "data", key);
    if (content.binary_data.contains(key))
      errors.invalid("data[" + key + "]", key, "duplicate of key present in binaryData");
    bytes += value.size();
  }
  for (const auto& [key, value] : content.binary_data) {
    check_data_key(errors, "binaryData", key);
    bytes += decoded_size(value);
  }
  if (bytes > most_data_bytes) errors.too_long("[]", most_data_bytes);
  return errors.status(map);
}

}  // namespace

Kind declare_config_map() {
  static const manifest::Codec codec{
      {"data", "binaryData", "immutable"}, encode_config_map, decode_config_map};
  return {.name = config_map_kind,
          .admit = admit_config_map,
          .group = "",
          .short_names = {"cm"},
          .has_status = false,
          .codec = &codec};
}

}  // namespace stalemate::core
