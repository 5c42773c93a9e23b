#pragma once

#include <string>

#include "stalemate/core/objects/built_in_kinds.hpp"

namespace stalemate::core::protobuf {

/// The schema with that type's field numbers. It is empty if there is none.
inline Schema form_of(const std::string& api_version, const std::string& kind) {
  // Every group has these options.
  if (kind == "DeleteOptions") return built_in_schema("v1", kind);
  // The old versions that we serve of this group number their fields as v1 does.
  return built_in_schema(api_version.starts_with("apps/v1beta") ? "apps/v1" : api_version, kind);
}

}  // namespace stalemate::core::protobuf
