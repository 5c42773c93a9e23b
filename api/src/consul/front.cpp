// Finds each request's route, and refuses what has none.
#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "consul/route.hpp"
#include "stalemate/api/consul.hpp"

namespace stalemate::api {
namespace consul {
namespace {

/// Every read is consistent. With ACLs off, Consul ignores a token too.
constexpr auto common_parameters =
    std::to_array<std::string_view>({"consistent", "dc", "pretty", "stale", "token"});

/// The parts of Consul's API that have no route here, each by the start of its paths.
constexpr auto missing_parts = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"/v1/acl", "ACLs"},
    {"/v1/agent/connect", "the service mesh"},
    {"/v1/agent/force-leave", "changes of membership"},
    {"/v1/agent/host", "the agent's host"},
    {"/v1/agent/join", "changes of membership"},
    {"/v1/agent/leave", "changes of membership"},
    {"/v1/agent/metrics", "metrics"},
    {"/v1/agent/monitor", "the agent's log"},
    {"/v1/agent/reload", "configuration files"},
    {"/v1/agent/token", "ACLs"},
    {"/v1/catalog/connect", "the service mesh"},
    {"/v1/config", "configuration entries"},
    {"/v1/connect", "the service mesh"},
    {"/v1/coordinate", "network coordinates"},
    {"/v1/discovery-chain", "the service mesh"},
    {"/v1/event", "events"},
    {"/v1/health/connect", "the service mesh"},
    {"/v1/internal", "the web interface"},
    {"/v1/kv", "the KV store"},
    {"/v1/operator", "the operator API"},
    {"/v1/query", "prepared queries"},
    {"/v1/session", "sessions"},
    {"/v1/txn", "transactions"},
    {"/ui", "the web interface"},
});

Refusal no_such_path(const std::string& path) {
  for (const auto& [start, part] : missing_parts) {
    if (path == start || path.starts_with(fmt::format("{}/", start))) {
      return not_modelled(fmt::format("{} ({})", start, part), 501);
    }
  }
  return unknown_name(404, "There is no such path: " + path);
}

/// A parameter of another route means nothing to Consul on this one, and so is no reason to refuse.
void check_parameters(const Request& request, const std::vector<Route>& routes) {
  for (const auto& field : request.query) {
    const auto takes_it = [&](const Route& route) { return route.takes(field.first); };
    if (std::ranges::count(common_parameters, field.first) == 0 &&
        std::ranges::none_of(routes, takes_it)) {
      throw not_modelled(fmt::format("the query parameter \"{}\"", field.first));
    }
  }
  if (!request.header("x-consul-namespace").empty()) {
    throw not_modelled("the header X-Consul-Namespace");
  }
}

class ConsulFront final : public Front {
 public:
  ConsulFront(Process& process, ConsulBackend backend)
      : process_(process), backend_(std::move(backend)), servers_(process, backend_.servers) {
    add_catalog_routes(routes_);
    add_agent_routes(routes_);
    add_cluster_routes(routes_);
    add_probe_routes(routes_);
  }

  Task<> handle(Exchange* exchange) override {
    try {
      exchange->respond(co_await answer(exchange->request()));
    } catch (const Refusal& refusal) {
      Response response = consul_refusal(refusal.status(), refusal.what());
      if (refusal.is_unmodelled()) response.unmodelled = refusal.what();
      exchange->respond(std::move(response));
    }
  }

 private:
  /// The longest path of a route that matches; empty if none does.
  std::string_view match(std::string_view path) const {
    std::string_view longest;
    for (const Route& route : routes_) {
      const bool matches =
          route.path.ends_with('/') ? path.starts_with(route.path) : path == route.path;
      if (matches && route.path.size() > longest.size()) longest = route.path;
    }
    return longest;
  }

  Task<Response> answer(const Request& request) {
    const std::string_view path = match(request.path);
    if (path.empty()) throw no_such_path(request.path);
    std::string allowed = "OPTIONS";
    for (const Route& route : routes_) {
      if (route.path != path) continue;
      allowed += fmt::format(",{}", route.method);
      if (route.method != request.method) continue;
      check_parameters(request, routes_);
      const Call call{process_, servers_, backend_,
                      route,    request,  request.path.substr(path.size())};
      call.check_datacenter(request.parameter("dc"));
      co_return co_await route.handle(call);
    }
    Response response = plain_ok();
    if (request.method != "OPTIONS") {
      response = consul_refusal(405, fmt::format("method {} not allowed", request.method));
    }
    response.headers.emplace_back("Allow", std::move(allowed));
    co_return response;
  }

  Process& process_;
  ConsulBackend backend_;
  core::ServerList servers_;
  std::vector<Route> routes_;
};

}  // namespace
}  // namespace consul

std::unique_ptr<Front> make_consul_front(Process& process, ConsulBackend backend) {
  return std::make_unique<consul::ConsulFront>(process, std::move(backend));
}

Response consul_refusal(unsigned status, const std::string& reason) {
  return {status, reason, "text/plain; charset=utf-8"};
}

}  // namespace stalemate::api
