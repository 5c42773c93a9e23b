#include "kubernetes/resources.hpp"

#include <span>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "kubernetes/refusal.hpp"
#include "stalemate/records/pods.hpp"

namespace stalemate::api::kubernetes {

bool is_watch_path(const std::vector<std::string_view>& segments) {
  const std::size_t place = !segments.empty() && segments[0] == "api" ? 2 : 3;
  return segments.size() > place + 1 && segments[place] == "watch";
}

Target target_of(const core::KindRegistry& kinds, const std::vector<std::string_view>& segments) {
  const auto refuse_path = [&] {
    not_modelled(fmt::format("the server could not find the requested resource: /{}",
                             fmt::join(segments, "/")),
                 404);
  };
  std::span<const std::string_view> rest(segments);
  Target target{kinds};
  if (rest.size() > 2 && rest[0] == "api" && rest[1] == "v1") {
    target.api_version = rest[1];
    rest = rest.subspan(2);
  } else if (rest.size() > 3 && rest[0] == "apis") {
    target.api_version = fmt::format("{}/{}", rest[1], rest[2]);
    rest = rest.subspan(3);
  }
  if (target.api_version.empty()) refuse_path();
  if (is_watch_path(segments)) rest = rest.subspan(1);

  if (rest.size() > 2 && rest[0] == "namespaces" && rest[2] != "status" && rest[2] != "finalize") {
    target.ns = rest[1];
    rest = rest.subspan(2);
  }
  for (const core::Kind* kind : kinds.served()) {
    if (kind->plural == rest[0] && kind->is_served_as(target.api_version))
      target.kind = &kind->in_version(target.api_version);
  }
  if (target.kind == nullptr || rest.size() > 3) refuse_path();
  const core::Kind& kind = *target.kind;
  if (rest.size() > 1) target.name = rest[1];
  if (rest.size() > 2) target.subresource = rest[2];

  const bool well_scoped =
      kind.namespaced ? !target.ns.empty() || target.name.empty() : target.ns.empty();
  const bool has_subresource =
      target.subresource.empty() || (target.subresource == "status" && kind.has_status) ||
      (target.subresource == "scale" && kind.scale) ||
      (target.subresource == "binding" && kind.name == core::pod_kind) ||
      (target.subresource == "finalize" && kind.name == core::namespace_kind);
  // A real server has no such path either.
  if (!well_scoped) throw Refusal(404, "the server could not find the requested resource");
  if (!has_subresource) refuse_path();
  return target;
}

}  // namespace stalemate::api::kubernetes
