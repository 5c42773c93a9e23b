#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "consul/refusal.hpp"
#include "http/json.hpp"
#include "stalemate/api/consul.hpp"
#include "stalemate/core/server_list.hpp"

namespace stalemate::api::consul {

struct Route;

/// One request, and what its handler has to work with. It outlives the handler's task.
struct Call {
  Process& process;
  core::ServerList& servers;
  const ConsulBackend& backend;
  const Route& route;
  const Request& request;
  /// What follows the route's path.
  std::string name;

  template <class Message>
  auto ask_agent(Message message) const {
    return process.call(backend.agent, std::move(message));
  }
  /// `name`, which must not be empty. `noun` says what it is.
  const std::string& required_name(std::string_view noun) const;
  /// Refuses any but the cluster's own, or none.
  void check_datacenter(std::string_view datacenter) const;
  Response answer(const Json& body) const;
  /// With the headers of a read of the catalog.
  Response with_index(Response response, std::uint64_t index) const;
};

/// A 200 with no body.
Response plain_ok();

/// The core's error, in Consul's form.
Refusal refusal_for(const Error& error, unsigned status = 500);

template <class T>
T value_of(Result<T> result) {
  if (!result) throw refusal_for(result.error());
  return std::move(*result);
}

struct Route {
  std::string_view method;
  /// If it ends in a slash, a name follows.
  std::string_view path;
  /// The query parameters that it heeds, beyond those that all do.
  std::vector<std::string_view> parameters;
  /// It may throw a Refusal.
  Task<Response> (*handle)(const Call& call);

  bool takes(std::string_view parameter) const {
    return std::ranges::count(parameters, parameter) > 0;
  }
};

void add_catalog_routes(std::vector<Route>& routes);
void add_agent_routes(std::vector<Route>& routes);
void add_cluster_routes(std::vector<Route>& routes);
void add_probe_routes(std::vector<Route>& routes);

}  // namespace stalemate::api::consul
