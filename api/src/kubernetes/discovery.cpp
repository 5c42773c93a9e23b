#include "kubernetes/discovery.hpp"

#include <set>

#include <fmt/format.h>

#include "kubernetes/resources.hpp"

namespace stalemate::api::kubernetes {
namespace {

using ServedKinds = std::vector<const core::Kind*>;

/// Null if no kind is in it.
Json describe_group(const ServedKinds& kinds, std::string_view group) {
  Json versions = Json::array();
  for (const core::Kind* kind : kinds) {
    if (kind->group != group) continue;
    for (const std::string& version : kind->versions) {
      const Json entry{{"groupVersion", kind->api_version(version)}, {"version", version}};
      if (std::count(versions.begin(), versions.end(), entry) == 0) versions.push_back(entry);
    }
  }
  if (versions.empty()) return nullptr;
  return {{"kind", "APIGroup"},
          {"apiVersion", "v1"},
          {"name", group},
          {"versions", versions},
          {"preferredVersion", versions[0]}};
}

Json describe_groups(const ServedKinds& kinds) {
  Json groups = Json::array();
  std::set<std::string_view> seen{""};
  for (const core::Kind* kind : kinds) {
    if (seen.insert(kind->group).second) groups.push_back(describe_group(kinds, kind->group));
  }
  return {{"kind", "APIGroupList"}, {"apiVersion", "v1"}, {"groups", groups}};
}

void list_resource(const core::Kind& resource, Json& list) {
  Json entry{{"name", resource.plural},
             {"singularName", resource.singular()},
             {"namespaced", resource.namespaced},
             {"kind", resource.manifest_kind()},
             {"verbs", {"get", "list", "watch"}}};
  for (const char* verb : {"create", "delete", "patch", "update"}) entry["verbs"].push_back(verb);
  if (resource.namespaced) entry["verbs"].push_back("deletecollection");
  if (!resource.short_names.empty()) entry["shortNames"] = resource.short_names;
  list.push_back(entry);

  entry.erase("shortNames");
  entry.update({{"singularName", ""}, {"verbs", {"get", "patch", "update"}}});
  if (resource.has_status) {
    entry["name"] = fmt::format("{}/status", resource.plural);
    list.push_back(entry);
  }
  if (resource.scale) {
    entry.update({{"name", fmt::format("{}/scale", resource.plural)},
                  {"kind", "Scale"},
                  {"group", "autoscaling"},
                  {"version", "v1"}});
    list.push_back(entry);
  }
}

/// Null if no kind has that version.
Json describe_resources(const ServedKinds& kinds, const std::string& api_version) {
  Json list = Json::array();
  for (const core::Kind* kind : kinds) {
    if (kind->is_served_as(api_version)) list_resource(*kind, list);
  }
  if (list.empty()) return nullptr;
  return {{"kind", "APIResourceList"},
          {"apiVersion", "v1"},
          {"groupVersion", api_version},
          {"resources", list}};
}

std::optional<Response> response_with(const Json& description) {
  if (description.is_null()) return std::nullopt;
  return Response{200, to_text(description)};
}

}  // namespace

std::optional<Response> describe_server(const Request& request) {
  const std::vector<std::string_view> path = request.segments();
  if (request.method != "GET" || path.size() != 1) return std::nullopt;
  if (path[0] == "healthz" || path[0] == "livez" || path[0] == "readyz") {
    return Response{200, "ok", "text/plain; charset=utf-8"};
  }
  if (path[0] == "version") {
    // The release whose behaviour is modelled.
    return response_with({{"major", "1"}, {"minor", "34"}, {"gitVersion", "v1.34.3+stalemate"}});
  }
  if (path[0] != "api") return std::nullopt;
  return response_with(
      {{"kind", "APIVersions"},
       {"versions", {"v1"}},
       {"serverAddressByClientCIDRs",
        {{{"clientCIDR", "0.0.0.0/0"}, {"serverAddress", request.header("host")}}}}});
}

std::optional<Response> describe_kinds(const core::KindRegistry& kinds, const Request& request) {
  const std::vector<std::string_view> path = request.segments();
  if (request.method != "GET" || path.empty() || path.size() > 3) return std::nullopt;
  const ServedKinds served = kinds.served();
  if (path[0] == "api" && path.size() == 2)
    return response_with(describe_resources(served, std::string(path[1])));
  if (path[0] != "apis") return std::nullopt;
  if (path.size() == 1) return response_with(describe_groups(served));
  if (path.size() == 2) return response_with(describe_group(served, path[1]));
  return response_with(describe_resources(served, fmt::format("{}/{}", path[1], path[2])));
}

}  // namespace stalemate::api::kubernetes
