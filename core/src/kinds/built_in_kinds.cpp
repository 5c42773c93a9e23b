#include "stalemate/core/objects/built_in_kinds.hpp"

#include <algorithm>
#include <set>
#include <stdexcept>

#include <fmt/format.h>

#include "kinds/basic_kinds.hpp"
#include "kinds/built_in_rules.hpp"
#include "stalemate/core/manifests/document.hpp"
#include "stalemate/core/manifests/upstream_data.hpp"

namespace stalemate::core {
namespace {

using manifest::UpstreamTable;

/// Upstream publishes this nowhere.
bool counts_generations(std::string_view group, std::string_view name) {
  static const std::set<std::string_view> groups{"admissionregistration.k8s.io",
                                                 "apiextensions.k8s.io",
                                                 "apps",
                                                 "batch",
                                                 "discovery.k8s.io",
                                                 "flowcontrol.apiserver.k8s.io",
                                                 "policy",
                                                 "scheduling.k8s.io"};
  static const std::set<std::string_view> others{
      "DeviceClass", "Ingress",     "IngressClass",          "NetworkPolicy",
      "Pod",         "PodTemplate", "ReplicationController", "ResourceSlice"};
  return others.contains(name) || (groups.contains(group) && name != "ControllerRevision");
}

/// Stored scenarios may aim faults at the collector's first list of these, once they are declared.
bool is_always_watched(std::string_view name) {
  static const std::set<std::string_view> names{
      "ConfigMap", "ControllerRevision", "Namespace", "Pod", "Service", "StatefulSet"};
  return names.contains(name);
}

Kind kind_from(const manifest::UpstreamRow& row) {
  const std::string_view api_version = row.key.substr(0, row.key.find(' '));
  const std::string_view name = row.key.substr(api_version.size() + 1);
  const std::size_t slash = api_version.find('/');
  const manifest::Json json = manifest::Json::parse(row.json);
  const auto texts = [&](const char* key) { return json.value(key, std::vector<std::string>()); };

  Kind kind{.name = name, .namespaced = json["namespaced"].get<bool>()};
  kind.group = slash == std::string_view::npos ? "" : api_version.substr(0, slash);
  kind.versions = {std::string(api_version.substr(slash + 1))};
  kind.plural = json["name"].get<std::string>();
  kind.short_names = texts("shortNames");
  kind.categories = texts("categories");
  kind.has_generation = counts_generations(kind.group, name);
  kind.has_status = std::ranges::count(texts("subresources"), "status") > 0;
  if (std::ranges::count(texts("subresources"), "scale") > 0) kind.scale.emplace();
  if (name == "ReplicationController") kind.scale = {.selector = "/spec/selector"};
  kind.schema = built_in_schema(api_version, name);
  kind.watched_once_used = true;
  return kind;
}

/// A namesake in another group gets that group in its name.
std::vector<Kind> derive_built_in_kinds() {
  std::vector<Kind> kinds;
  for (const manifest::UpstreamRow& row : upstream_rows(UpstreamTable::resources)) {
    Kind kind = kind_from(row);
    const auto namesake = std::ranges::find(kinds, kind.name, &Kind::name);
    if (namesake != kinds.end()) {
      if (namesake->group == kind.group) continue;
      kind.name = fmt::format("{}.{}", kind.manifest_kind(), kind.group);
    }
    add_built_in_rules(kind);
    add_plain_defaults(kind);
    if (kind.name == "HorizontalPodAutoscaler") add_autoscaler_versions(kind);
    kinds.push_back(std::move(kind));
  }
  return kinds;
}

}  // namespace

Schema built_in_schema(std::string_view api_version, std::string_view kind) {
  const std::string_view quoted =
      upstream_json(UpstreamTable::kinds, fmt::format("{} {}", api_version, kind));
  return quoted.empty() ? Schema() : Schema::of_built_in_type(quoted.substr(1, quoted.size() - 2));
}

const std::vector<Kind>& built_in_kinds() {
  static const std::vector<Kind> kinds = derive_built_in_kinds();
  return kinds;
}

const Kind* find_built_in_kind(std::string_view name) {
  for (const Kind& kind : built_in_kinds()) {
    if (kind.name == name) return &kind;
  }
  return nullptr;
}

Kind built_in_kind(std::string_view name) {
  const Kind* kind = find_built_in_kind(name);
  if (kind == nullptr)
    throw std::invalid_argument(fmt::format("Kubernetes has no kind '{}'", name));
  Kind declared = *kind;
  declared.watched_once_used = !is_always_watched(name);
  return declared;
}

void adopt_built_in_schema(Kind& kind) {
  const Kind* built_in = find_built_in_kind(kind.name);
  if (built_in == nullptr || built_in->group != kind.group) return;
  kind.schema = built_in->schema;
  kind.categories = built_in->categories;
}

}  // namespace stalemate::core
