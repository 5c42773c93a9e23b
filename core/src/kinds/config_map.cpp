#include <algorithm>
#include <cctype>

#include <fmt/core.h>

#include "kinds/basic_kinds.hpp"
#include "objects/metadata_rules.hpp"
#include "stalemate/core/manifests/manifest.hpp"

namespace stalemate::core {
namespace {

void encode_config_map(const Object& map, manifest::Json& json) {
  manifest::put_if_set(json, "data", map.spec.as<ConfigMapData>().data);
  manifest::put_if_set(json, "binaryData", map.spec.as<ConfigMapData>().binary_data);
}

void decode_config_map(manifest::Document& document, Object& map, const Object* /*stored*/) {
  document.refuse_if_set("immutable");
  map.spec = Payload(ConfigMapData{document.take_map("data"), document.take_map("binaryData")});
}

Status admit_config_map(Object& map, const Object* /*stored*/) {
  const auto is_allowed = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '-' || letter == '_' || letter == '.';
  };
  const auto& content = map.spec.as<ConfigMapData>();
  for (const Labels* entries : {&content.data, &content.binary_data}) {
    for (const auto& [key, value] : *entries) {
      if (!key.empty() && std::ranges::all_of(key, is_allowed)) continue;
      return invalid(
          map,
          fmt::format(R"(has the key "{}" in its data: a key is letters, digits, '-', '_' or '.')",
                      key));
    }
  }
  return Done{};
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
