#include "kubernetes/discovery.hpp"

#include <algorithm>
#include <span>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "http/json.hpp"
#include "kubernetes/api_groups.hpp"
#include "kubernetes/openapi.hpp"
#include "stalemate/core/manifests/document.hpp"
#include "stalemate/records/pods.hpp"

namespace stalemate::api::kubernetes {
namespace {

using core::manifest::put_if_set;

constexpr const char* aggregated_discovery_type =
    "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList";

struct DiscoveredSubresource {
  std::string_view name;
  /// Its group, version and kind, if they are not those of the resource.
  Json form = Json::object();
  std::vector<std::string> verbs = {"get", "patch", "update"};
};

std::vector<DiscoveredSubresource> discovered_subresources(const core::Kind& kind) {
  std::vector<DiscoveredSubresource> all;
  if (kind.scale)
    all.push_back({"scale", {{"group", "autoscaling"}, {"version", "v1"}, {"kind", "Scale"}}});
  if (kind.name == core::namespace_kind) all.push_back({.name = "finalize", .verbs = {"update"}});
  if (kind.name == core::pod_kind) all.push_back({"binding", {{"kind", "Binding"}}, {"create"}});
  if (kind.has_status) all.push_back({"status"});
  return all;
}

/// What both forms of discovery say of a resource in the same words.
Json names_and_verbs_of(const core::Kind& kind) {
  Json entry{{"verbs", {"create", "delete", "get", "list", "patch", "update", "watch"}}};
  if (kind.name != core::namespace_kind)
    entry["verbs"].insert(entry["verbs"].begin() + 2, "deletecollection");
  put_if_set(entry, "shortNames", kind.short_names);
  put_if_set(entry, "categories", kind.categories);
  return entry;
}

Json describe_resources(const GroupVersion& version) {
  Json list = Json::array();
  for (const core::Kind* kind : version.kinds) {
    const Json common{{"namespaced", kind->namespaced}, {"kind", kind->manifest_kind()}};
    Json& resource = list.emplace_back(names_and_verbs_of(*kind));
    resource.update(common);
    resource.update({{"name", kind->plural}, {"singularName", kind->singular()}});
    for (const DiscoveredSubresource& part : discovered_subresources(*kind)) {
      Json& entry = list.emplace_back(common);
      entry.update(part.form);
      entry.update({{"name", fmt::format("{}/{}", kind->plural, part.name)},
                    {"singularName", ""},
                    {"verbs", part.verbs}});
    }
  }
  return {{"kind", "APIResourceList"},
          {"apiVersion", "v1"},
          {"groupVersion", version.api_version},
          {"resources", list}};
}

Json describe_group(const ApiGroup& group) {
  Json versions = Json::array();
  for (const GroupVersion& version : group.versions)
    versions.push_back({{"groupVersion", version.api_version}, {"version", version.version}});
  return {{"name", group.name}, {"versions", versions}, {"preferredVersion", versions[0]}};
}

Json aggregated_resource(const core::Kind& kind, const std::string& version) {
  const Json own_form{{"group", kind.group}, {"version", version}, {"kind", kind.manifest_kind()}};
  Json resource = names_and_verbs_of(kind);
  resource.update({{"resource", kind.plural},
                   {"singularResource", kind.singular()},
                   {"scope", kind.namespaced ? "Namespaced" : "Cluster"},
                   {"responseKind", own_form}});
  for (const DiscoveredSubresource& part : discovered_subresources(kind)) {
    Json form = own_form;
    form.update(part.form);
    resource["subresources"].push_back(
        {{"subresource", part.name}, {"responseKind", form}, {"verbs", part.verbs}});
  }
  return resource;
}

/// Every resource of these groups in one answer, which saves a client a request for each version.
Response aggregated_discovery(std::span<const ApiGroup> groups) {
  Json items = Json::array();
  for (const ApiGroup& group : groups) {
    Json& item = items.emplace_back(Json{{"metadata", Json::object()}});
    put_if_set(item["metadata"], "name", group.name);
    for (const GroupVersion& version : group.versions) {
      Json& entry = item["versions"].emplace_back(
          Json{{"version", version.version}, {"freshness", "Current"}});
      for (const core::Kind* kind : version.kinds)
        entry["resources"].push_back(aggregated_resource(*kind, version.version));
    }
  }
  const Json list{{"kind", "APIGroupDiscoveryList"},
                  {"apiVersion", "apidiscovery.k8s.io/v2"},
                  {"metadata", Json::object()},
                  {"items", items}};
  return {200, to_text(list), aggregated_discovery_type};
}

bool prefers_aggregated_discovery(std::string_view accept) {
  const std::string_view first = accept.substr(0, accept.find(",application/json"));
  const auto has = [&](std::string_view text) {
    return accept.find(text) != std::string_view::npos;
  };
  return has("g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList") && first != "application/json";
}

Response json_response(const Json& description) {
  return {200, to_text(description)};
}

Response describe_root(const std::vector<ApiGroup>& groups, bool is_core, const Request& request) {
  const std::span<const ApiGroup> shown =
      is_core ? std::span(groups).first(1) : std::span(groups).subspan(1);
  if (prefers_aggregated_discovery(request.header("accept"))) return aggregated_discovery(shown);
  if (is_core) {
    return json_response(
        {{"kind", "APIVersions"},
         {"versions", {"v1"}},
         {"serverAddressByClientCIDRs",
          {{{"clientCIDR", "0.0.0.0/0"}, {"serverAddress", request.header("host")}}}}});
  }
  Json list = Json::array();
  for (const ApiGroup& group : shown) list.push_back(describe_group(group));
  return json_response({{"kind", "APIGroupList"}, {"apiVersion", "v1"}, {"groups", list}});
}

}  // namespace

std::optional<Response> describe_server(const Request& request) {
  const std::vector<std::string_view> path = request.segments();
  if (request.method != "GET" || path.empty() || path.size() > 2) return std::nullopt;
  if (path[0] == "healthz" || path[0] == "livez" || path[0] == "readyz")
    return Response{200, "ok", "text/plain; charset=utf-8"};
  if (path.size() == 2 && path[0] == "openapi" && path[1] == "v2")
    return empty_openapi_v2(request.header("accept"));
  if (path.size() > 1 || path[0] != "version") return std::nullopt;
  // Generated clients refuse an answer that lacks any of these.
  return json_response({{"major", "1"},
                        {"minor", "34"},
                        {"emulationMajor", "1"},
                        {"emulationMinor", "34"},
                        {"gitVersion", kubernetes_release},
                        {"gitCommit", ""},
                        {"gitTreeState", ""},
                        {"buildDate", "1970-01-01T00:00:00Z"},
                        {"goVersion", ""},
                        {"compiler", ""},
                        {"platform", ""}});
}

std::optional<Response> describe_kinds(const core::KindRegistry& kinds, const Request& request) {
  const std::vector<std::string_view> segments = request.segments();
  if (request.method != "GET" || segments.empty()) return std::nullopt;
  const bool is_openapi = segments.size() >= 2 && segments[0] == "openapi" && segments[1] == "v3";
  if (!is_openapi && segments.size() > (segments[0] == "apis" ? 3U : 2U)) return std::nullopt;
  const std::string path =
      fmt::format("{}", fmt::join(std::span(segments).subspan(is_openapi ? 2 : 0), "/"));

  const std::vector<ApiGroup> groups = api_groups_of(kinds);
  if (is_openapi && path.empty()) return json_response(openapi_index(groups));
  if (!is_openapi && (path == "api" || path == "apis"))
    return describe_root(groups, path == "api", request);
  for (const ApiGroup& group : groups) {
    if (!is_openapi && path == "apis/" + group.name) {
      Json description = describe_group(group);
      description.update({{"kind", "APIGroup"}, {"apiVersion", "v1"}});
      return json_response(description);
    }
    const auto version = std::ranges::find(group.versions, path, &GroupVersion::path);
    if (version != group.versions.end())
      return json_response(is_openapi ? openapi_document(*version) : describe_resources(*version));
  }
  return std::nullopt;
}

}  // namespace stalemate::api::kubernetes
