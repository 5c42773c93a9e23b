#include "kubernetes/api_groups.hpp"

#include <algorithm>

#include "stalemate/core/objects/names.hpp"

namespace stalemate::api::kubernetes {

std::vector<ApiGroup> api_groups_of(const core::KindRegistry& kinds) {
  std::vector<ApiGroup> groups(1);
  for (const core::Kind* kind : kinds.served()) {
    auto group = std::ranges::find(groups, kind->group, &ApiGroup::name);
    if (group == groups.end()) group = groups.insert(group, {kind->group});
    for (const std::string& version : kind->versions) {
      auto found = std::ranges::find(group->versions, version, &GroupVersion::version);
      if (found == group->versions.end())
        found = group->versions.insert(found, {version, kind->api_version(version)});
      found->kinds.push_back(&kind->in_version(version));
    }
  }
  for (ApiGroup& group : groups) {
    std::ranges::sort(group.versions, core::is_preferred_version, &GroupVersion::version);
    for (GroupVersion& version : group.versions)
      std::ranges::sort(version.kinds, {}, &core::Kind::plural);
  }
  return groups;
}

}  // namespace stalemate::api::kubernetes
