#include "kubernetes/discovery.hpp"

#include <cctype>

#include <fmt/format.h>

#include "kubernetes/resources.hpp"

namespace stalemate::api::kubernetes {
namespace {

Json apps_group() {
  Json versions = Json::array();
  for (const std::string_view api_version : api_versions) {
    if (group_of(api_version).empty()) continue;
    versions.push_back({{"groupVersion", api_version},
                        {"version", api_version.substr(api_version.find('/') + 1)}});
  }
  return {{"kind", "APIGroup"},
          {"apiVersion", "v1"},
          {"name", "apps"},
          {"versions", versions},
          {"preferredVersion", versions[0]}};
}

void list_resource(const Resource& resource, Json& list) {
  std::string singular(resource.kind);
  for (char& letter : singular) letter = static_cast<char>(std::tolower(letter));
  Json entry{{"name", resource.plural},
             {"singularName", singular},
             {"namespaced", resource.namespaced},
             {"kind", resource.kind},
             {"verbs", {"get", "list", "watch"}}};
  if (resource.decode != nullptr) {
    for (const char* verb : {"create", "delete", "patch", "update"}) entry["verbs"].push_back(verb);
    if (resource.namespaced) entry["verbs"].push_back("deletecollection");
  }
  if (!resource.short_name.empty()) entry["shortNames"] = {resource.short_name};
  list.push_back(entry);

  entry.erase("shortNames");
  entry.update({{"singularName", ""}, {"verbs", {"get", "patch", "update"}}});
  if (resource.has_status()) {
    entry["name"] = fmt::format("{}/status", resource.plural);
    list.push_back(entry);
  }
  if (resource.has_scale) {
    entry.update({{"name", fmt::format("{}/scale", resource.plural)},
                  {"kind", "Scale"},
                  {"group", "autoscaling"},
                  {"version", "v1"}});
    list.push_back(entry);
  }
}

/// Null if the path describes nothing.
Json description_at(const std::string& path, std::string_view host) {
  if (path == "version") {
    // The release whose behaviour is modelled.
    return {{"major", "1"}, {"minor", "34"}, {"gitVersion", "v1.34.3+stalemate"}};
  }
  if (path == "api") {
    return {
        {"kind", "APIVersions"},
        {"versions", {"v1"}},
        {"serverAddressByClientCIDRs", {{{"clientCIDR", "0.0.0.0/0"}, {"serverAddress", host}}}}};
  }
  if (path == "apis") {
    return {
        {"kind", "APIGroupList"}, {"apiVersion", "v1"}, {"groups", Json::array({apps_group()})}};
  }
  if (path == "apis/apps") return apps_group();
  for (const std::string_view api_version : api_versions) {
    const std::string_view group = group_of(api_version);
    if (path != fmt::format("{}/{}", group.empty() ? "api" : "apis", api_version)) continue;
    Json list = Json::array();
    for (const Resource& resource : resources()) {
      if (resource.group == group) list_resource(resource, list);
    }
    return {{"kind", "APIResourceList"},
            {"apiVersion", "v1"},
            {"groupVersion", api_version},
            {"resources", list}};
  }
  return nullptr;
}

}  // namespace

std::optional<Response> describe_server(const Request& request) {
  if (request.method != "GET") return std::nullopt;
  const std::string path = fmt::format("{}", fmt::join(request.segments(), "/"));
  if (path == "healthz" || path == "livez" || path == "readyz") {
    return Response{200, "ok", "text/plain; charset=utf-8"};
  }
  const Json description = description_at(path, request.header("host"));
  if (description.is_null()) return std::nullopt;
  return Response{200, to_text(description)};
}

}  // namespace stalemate::api::kubernetes
