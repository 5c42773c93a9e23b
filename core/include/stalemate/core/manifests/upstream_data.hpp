// The rows of core/data/kubernetes.tsv, which the library embeds.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace stalemate::core::manifest {

enum class UpstreamTable : std::uint8_t {
  /// From "apps/v1 Deployment" to its plural, scope, short names, categories and subresources.
  resources,
  /// From "apps/v1 Deployment" to the name of its type.
  kinds,
  /// From "api.apps.v1.Deployment" to its OpenAPI schema. A `$ref` is another type's name. Each
  /// property also has `x-numbers` and `x-pointer`: see Schema::Node.
  types
};

struct UpstreamRow {
  std::string_view key;
  std::string_view json;
};

const std::vector<UpstreamRow>& upstream_rows(UpstreamTable table);
/// Empty if there is no such row.
std::string_view upstream_json(UpstreamTable table, std::string_view key);

}  // namespace stalemate::core::manifest
