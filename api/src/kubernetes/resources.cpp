#include "kubernetes/resources.hpp"

#include <fmt/format.h>

#include "kubernetes/kinds/kinds.hpp"
#include "kubernetes/refusal.hpp"
#include "stalemate/records/balancers.hpp"
#include "stalemate/records/statefulsets.hpp"

namespace stalemate::api::kubernetes {

std::span<const Resource> resources() {
  static const std::vector<Resource> all{
      {.kind = core::namespace_kind,
       .plural = "namespaces",
       .short_name = "ns",
       .encode = encode_namespace,
       .decode = decode_namespace,
       .fields = {"spec", "status"},
       .namespaced = false,
       .delete_returns_object = true},
      {.kind = core::config_map_kind,
       .plural = "configmaps",
       .short_name = "cm",
       .decode = decode_config_map,
       .fields = {"data", "binaryData", "immutable"}},
      {.kind = core::service_kind,
       .plural = "services",
       .short_name = "svc",
       .encode = encode_service,
       .decode = decode_service,
       .fields = {"spec", "status"},
       .put_creates = true,
       .delete_returns_object = true},
      {.kind = core::pod_kind,
       .plural = "pods",
       .short_name = "po",
       .encode = encode_pod,
       .decode = decode_pod,
       .fields = {"spec", "status"},
       .delete_returns_object = true},
      // A real StatefulSet controller does not start until it has listed these.
      {.kind = "PersistentVolumeClaim", .plural = "persistentvolumeclaims", .short_name = "pvc"},
      {.group = "apps",
       .kind = core::stateful_set_kind,
       .plural = "statefulsets",
       .short_name = "sts",
       .encode = encode_set,
       .decode = decode_set,
       .fields = {"spec", "status"},
       .has_scale = true},
      {.group = "apps",
       .kind = core::revision_kind,
       .plural = "controllerrevisions",
       .encode = encode_revision,
       .decode = decode_revision,
       .fields = {"data", "revision"}}};
  return all;
}

const Resource* resource_of_kind(std::string_view kind) {
  const auto found = std::ranges::find(resources(), kind, &Resource::kind);
  return found == resources().end() ? nullptr : &*found;
}

std::string_view group_of(std::string_view api_version) {
  const std::size_t slash = api_version.find('/');
  return slash == std::string_view::npos ? std::string_view() : api_version.substr(0, slash);
}

Target target_of(const std::vector<std::string_view>& segments) {
  const auto refuse_path = [&] {
    not_modelled(fmt::format("the server could not find the requested resource: /{}",
                             fmt::join(segments, "/")),
                 404);
  };
  std::span<const std::string_view> rest(segments);
  Target target;
  if (rest.size() > 2 && rest[0] == "api" && rest[1] == "v1") {
    target.api_version = rest[1];
    rest = rest.subspan(2);
  } else if (rest.size() > 3 && rest[0] == "apis") {
    target.api_version = fmt::format("{}/{}", rest[1], rest[2]);
    rest = rest.subspan(3);
  }
  if (std::ranges::count(api_versions, target.api_version) == 0) refuse_path();

  if (rest.size() > 2 && rest[0] == "namespaces" && rest[2] != "status") {
    target.ns = rest[1];
    rest = rest.subspan(2);
  }
  const auto resource = std::ranges::find(resources(), rest[0], &Resource::plural);
  if (resource == resources().end() || resource->group != group_of(target.api_version) ||
      rest.size() > 3) {
    refuse_path();
  }
  target.resource = &*resource;
  if (rest.size() > 1) target.name = rest[1];
  if (rest.size() > 2) target.subresource = rest[2];

  const bool well_scoped =
      resource->namespaced ? !target.ns.empty() || target.name.empty() : target.ns.empty();
  const bool has_subresource = target.subresource.empty() ||
                               (target.subresource == "status" && resource->has_status()) ||
                               (target.subresource == "scale" && resource->has_scale);
  if (!well_scoped || !has_subresource) refuse_path();
  return target;
}

}  // namespace stalemate::api::kubernetes
