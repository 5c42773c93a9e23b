// /v1/catalog and /v1/health.
#include <algorithm>
#include <charconv>

#include "consul/bodies.hpp"
#include "consul/route.hpp"
#include "consul/shapes.hpp"
#include "consul/words.hpp"
#include "stalemate/records/catalog_queries.hpp"

namespace stalemate::api::consul {
namespace {

using core::CatalogPage;
using core::Listing;

template <auto Read>
Task<Response> write_catalog(const Call& call) {
  auto [command, datacenter] = Read(call.request.body);
  call.check_datacenter(datacenter);
  value_of(co_await call.servers.call(std::move(command)));
  co_return call.answer(true);
}

void read_blocking(const Request& request, core::QueryCatalog& query) {
  if (request.has("stale") && request.has("consistent")) {
    throw Refusal(400, "Cannot specify ?stale with ?consistent, conflicting semantics.");
  }
  if (const std::string_view wait = request.parameter("wait"); !wait.empty()) {
    const std::optional<Duration> parsed = parse_duration(wait);
    if (!parsed) throw Refusal(400, "Invalid wait time");
    query.wait = *parsed;
  }
  if (const std::string_view index = request.parameter("index"); !index.empty()) {
    const char* end = std::to_address(index.end());
    const auto [stop, error] = std::from_chars(std::to_address(index.begin()), end, query.index);
    if (error != std::errc() || stop != end) throw Refusal(400, "Invalid index");
  }
}

void read_filters(const Request& request, const Route& route, core::QueryCatalog& query) {
  for (const auto& [name, value] : request.query) {
    if (!route.takes(name)) continue;
    if (name == "tag") query.tags.push_back(value);
    if (name != "node-meta") continue;
    const std::size_t colon = value.find(':');
    query.node_meta[value.substr(0, colon)] =
        colon == std::string::npos ? "" : value.substr(colon + 1);
  }
  if (!request.has("passing") || !route.takes("passing")) return;
  const std::string_view passing = request.parameter("passing");
  const std::optional<bool> parsed = passing.empty() ? true : parse_flag(passing);
  if (!parsed) throw Refusal(400, "Invalid value for ?passing");
  query.only_passing = *parsed;
}

using PageShape = Json (*)(const CatalogPage& page, const std::string& datacenter);

Task<Response> answer_query(const Call& call, Listing listing, PageShape shape) {
  core::QueryCatalog query{.listing = listing, .name = call.name};
  read_blocking(call.request, query);
  read_filters(call.request, call.route, query);
  const Duration timeout =
      (query.index > 0 ? core::QueryCatalog::longest_wait : 0s) + default_call_timeout;
  Result<CatalogPage> answer = co_await call.servers.call(std::move(query), timeout);
  if (answer.failed_with(Code::invalid)) throw refusal_for(answer.error(), 400);
  const CatalogPage page = value_of(std::move(answer));
  co_return call.with_index(call.answer(shape(page, call.backend.datacenter)), page.index);
}

template <Listing What, PageShape Shape>
Task<Response> read_catalog(const Call& call) {
  return answer_query(call, What, Shape);
}

Json as_nodes(const CatalogPage& page, const std::string& datacenter) {
  return list_of(page.nodes, [&](const core::Node& node) { return node_json(node, datacenter); });
}

Json as_services(const CatalogPage& page, const std::string& /*datacenter*/) {
  return page.services;
}

Json as_node_with_map(const CatalogPage& page, const std::string& datacenter) {
  if (page.nodes.empty()) return nullptr;
  Json services = Json::object();
  for (const core::Instance& instance : page.instances)
    services[instance.id] = instance_json(instance);
  return {{"Node", node_json(page.nodes[0], datacenter)}, {"Services", std::move(services)}};
}

Json as_node_with_list(const CatalogPage& page, const std::string& datacenter) {
  return {{"Node", page.nodes.empty() ? Json() : node_json(page.nodes[0], datacenter)},
          {"Services", page.instances.empty() ? Json() : list_of(page.instances, instance_json)}};
}

template <Json (*Row)(const core::ServiceEntry&, const std::string&)>
Json as_entries(const CatalogPage& page, const std::string& datacenter) {
  return list_of(page.entries,
                 [&](const core::ServiceEntry& entry) { return Row(entry, datacenter); });
}

Json as_checks(const CatalogPage& page, const std::string& /*datacenter*/) {
  return checks_json(page.checks);
}

Task<Response> list_datacenters(const Call& call) {
  co_return call.answer(Json::array({call.backend.datacenter}));
}

}  // namespace

void add_catalog_routes(std::vector<Route>& routes) {
  routes.push_back({"PUT", "/v1/catalog/register", {}, write_catalog<read_registration>});
  routes.push_back({"PUT", "/v1/catalog/deregister", {}, write_catalog<read_deregistration>});
  routes.push_back({"GET", "/v1/catalog/datacenters", {}, list_datacenters});

  const auto add_read = [&](std::string_view path, std::vector<std::string_view> filters,
                            auto handle) {
    filters.insert(filters.end(), {"index", "wait"});
    routes.push_back({"GET", path, std::move(filters), handle});
  };
  add_read("/v1/catalog/nodes", {"node-meta"}, read_catalog<Listing::nodes, as_nodes>);
  add_read("/v1/catalog/services", {"node-meta"}, read_catalog<Listing::services, as_services>);
  add_read("/v1/catalog/node/", {}, read_catalog<Listing::node, as_node_with_map>);
  add_read("/v1/catalog/node-services/", {}, read_catalog<Listing::node, as_node_with_list>);
  add_read("/v1/catalog/service/", {"node-meta", "tag"},
           read_catalog<Listing::instances, as_entries<flat_entry_json>>);
  add_read("/v1/health/service/", {"node-meta", "tag", "passing"},
           read_catalog<Listing::instances, as_entries<entry_json>>);
  add_read("/v1/health/node/", {}, read_catalog<Listing::node_checks, as_checks>);
  add_read("/v1/health/checks/", {"node-meta"}, read_catalog<Listing::service_checks, as_checks>);
  add_read("/v1/health/state/", {"node-meta"}, read_catalog<Listing::checks, as_checks>);
}

}  // namespace stalemate::api::consul
