// The served kinds, sorted as discovery and OpenAPI show them.
#pragma once

#include <string>
#include <vector>

#include "stalemate/core/objects/kind_registry.hpp"

namespace stalemate::api::kubernetes {

/// The release whose behaviour is modelled.
inline constexpr const char* kubernetes_release = "v1.34.3+stalemate";

struct GroupVersion {
  std::string version;
  /// Such as "apps/v1".
  std::string api_version;
  /// Each as this version has it, in the order of their plurals. They last as long as the registry.
  std::vector<const core::Kind*> kinds;

  /// Such as "apis/apps/v1".
  std::string path() const { return (version == api_version ? "api/" : "apis/") + api_version; }
};

struct ApiGroup {
  std::string name;
  /// The preferred one is first.
  std::vector<GroupVersion> versions;
};

/// The core group is first, and then the other built-in ones. Where two groups have a resource of
/// one name, kubectl takes the earlier.
std::vector<ApiGroup> api_groups_of(const core::KindRegistry& kinds);

}  // namespace stalemate::api::kubernetes
