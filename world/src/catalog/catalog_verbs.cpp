// Verbs that write to the catalog directly, query it, and move its leader.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "catalog/clusters.hpp"
#include "catalog/instance_params.hpp"
#include "stalemate/core/log/protocol.hpp"
#include "stalemate/records/catalog_queries.hpp"

namespace stalemate::world {
namespace {

Task<Status> register_entry(Stage& stage, Value args) {
  core::Register request{.node = {.name = args["node"].text(),
                                  .id = stage.part<ClustersPart>().node_id(args["node-id"].text()),
                                  .address = args["address"].text()},
                         .skip_node_update = args["skip-node-update"].flag()};
  const std::string& ns = args["namespace"].text();
  const std::string& instance = instance_id(args);
  if (!instance.empty()) {
    request.instance = {.ns = ns,
                        .id = instance,
                        .service = args["service"].text(),
                        .port = static_cast<int>(args["port"].integer()),
                        .tags = tags_in(args),
                        .details = instance_details_in(args)};
  }
  for (const sim::Field& item : args["checks"].fields()) {
    const Value& check = item.value;
    const std::string& name = check["name"].text();
    const bool on_node = instance.empty() || check["on-node"].flag();
    request.checks.push_back(
        {.ns = ns,
         .id = on_node ? name : instance + ":" + name,
         .name = name,
         .instance = on_node ? "" : instance,
         .status = from_text<core::CheckStatus>(check["status"].text()),
         .details = core::CheckDetails{.unknown_status = check["status-word"].text()}});
    std::set<std::string>& fields = request.definition_fields.emplace_back();
    for (const sim::Field& field : check["definition"].fields()) fields.insert(field.value.text());
  }
  co_return co_await call_servers(stage, cluster_in(stage, args), std::move(request));
}

Task<Status> deregister_entry(Stage& stage, Value args) {
  core::Deregister request{.node = args["node"].text(), .ns = args["namespace"].text()};
  const std::string& instance = instance_id(args);
  const core::Instance* stored =
      core::find_in(cluster_in(stage, args).catalog.tables().instances,
                    {{"", core::fold_case(request.node)}, request.ns, core::fold_case(instance)});
  if (const Status same =
          check_service_matches(args, stored != nullptr ? &stored->service : nullptr);
      !same) {
    co_return same;
  }
  if (!args["check"].given()) {
    request.instance = instance;
  } else if (instance.empty()) {
    request.check = args["check"].text();
  } else {
    request.check = instance + ":" + args["check"].text();
  }
  co_return co_await call_servers(stage, cluster_in(stage, args), std::move(request));
}

Task<Status> query_catalog(Stage& stage, Value args) {
  const Cluster& cluster = cluster_in(stage, args);
  core::QueryCatalog query{.listing = from_text<core::Listing>(args["list"].text()),
                           .ns = args["namespace"].text(),
                           .name = args["name"].text(),
                           .tags = tags_in(args),
                           .only_passing = args["passing"].flag(),
                           .allows_stale = args["stale"].flag()};
  const auto server = [&] {
    return args["server"].given() ? stage.address(args["server"].text(), cluster.name)
                                  : stage.running_one_of(cluster.servers);
  };
  Result<core::CatalogPage> page = co_await stage.user().call(server(), query, user_timeout);
  if (page && args["block"].given()) {
    query.index = page->index;
    query.wait = args["block"].duration();
    page = co_await stage.user().call(server(), query, query.wait + user_timeout);
  }
  if (!page) co_return page.error();
  co_return Done{};
}

std::vector<std::string> names_to_query(const Context& context) {
  const Value& list = context.siblings["list"];
  if (list.text() == "checks") return {std::string(core::any_status), "critical"};
  if (list.text().starts_with("node")) return {"ext-1", "n1"};
  return {"web", "db"};
}

/// Makes a key of `query-catalog` mean something only with these listings.
Param only_with_lists(Param key, const std::vector<std::string>& lists) {
  return std::move(key).only_with(
      fmt::format("the list {}", fmt::join(lists, " or ")),
      [lists](const Value& args) { return std::ranges::count(lists, args["list"].text()) > 0; });
}

Param catalog_check_param() {
  const Param field = param::choice(
      "field", "A field.",
      {"Interval", "HTTP", "TCP", "GRPC", "TTL", "ScriptArgs", "DockerContainerID", "AliasNode"});
  return param::record(
      "check", "A check of the instance, or of the node if there is no instance.",
      {check_name_param("name", "Its name.").required(),
       status_param("Its status.")
           .by_default("passing")
           .only_with("no 'status-word'",
                      [](const Value& check) { return !check["status-word"].given(); }),
       param::flag("on-node", "It checks the whole node."),
       param::text("status-word", "Any word as its status. One that is unknown counts as warning.")
           .pool({"unknown", "critical"})
           .drawn(Drawn::rarely),
       param::list("definition", "The fields that its definition sets, which give it its type.",
                   field)
           .pool({2})
           .drawn(Drawn::rarely)});
}

Task<Status> change_leader(Stage& stage, Value args) {
  const Cluster& cluster = cluster_in(stage, args);
  const Address successor =
      args["to"].given() ? stage.address(args["to"].text(), cluster.name) : Address::nobody;
  co_return co_await stage.user().call(cluster.log, core::TransferLeadership{successor},
                                       user_timeout);
}

}  // namespace

void declare_catalog_verbs(sim::WorldType& world) {
  const Param node = param::text("node", "The node's name; case is ignored.")
                         .required()
                         .pool({"ext-1", "ext-2", "n1", "EXT-1"});
  const Param id = service_id_param();
  std::vector<Param> entry{
      cluster_param(),
      node,
      param::text("node-id", "Any label, which stands for a UUID; otherwise no ID.")
          .pool({"id-1", "id-2"}),
      param::text("address", "The node's address.")
          .by_default("192.0.2.1")
          .pool({"192.0.2.2"})
          .as_setting()
          .drawn(Drawn::rarely),
      only_with_instance(namespace_param()),
      service_param("The service of an instance to write.").drawn(Drawn::always),
      id};
  std::ranges::move(instance_params(), std::back_inserter(entry));
  entry.push_back(param::list("checks", "Checks to write.", catalog_check_param()).pool({1, 2}));
  entry.push_back(param::flag("skip-node-update", "Leave the node as it is, if it exists.")
                      .drawn(Drawn::rarely));
  world.add_request(
      {"register", "Write a node, and an instance or checks on it, straight to the catalog.",
       catalog_subsystem, clusters_feature, 8, true},
      std::move(entry), register_entry);

  world.add_request(
      {"deregister", "Remove a check, else an instance, else a whole node from the catalog.",
       catalog_subsystem, clusters_feature, 4},
      {cluster_param(), node, only_with_instance(namespace_param()),
       service_param("The instance, by its service."), id,
       check_name_param("check", "A check of that instance, or of the node.").drawn(Drawn::rarely)},
      deregister_entry);

  world.add_request(
      {"query-catalog", "Read one of the catalog's listings, for the invariants to judge.",
       catalog_subsystem, clusters_feature, 1},
      {cluster_param(), param::choice<core::Listing>("list", "What to list.").required(),
       only_with_lists(namespace_param(), {"services", "node", "node-checks", "instances",
                                           "service-checks", "checks"}),
       only_with_lists(
           param::reference("name", "Of which node or service; for checks, a status or 'any'.",
                            any_name("name", names_to_query))
               .drawn(Drawn::always),
           {"node", "node-checks", "instances", "service-checks", "checks"}),
       only_with_lists(tags_param("Only instances with all of these."), {"instances"}),
       only_with_lists(param::flag("passing", "Only instances whose checks all pass."),
                       {"instances"}),
       param::flag("stale", "The server may answer from a copy that is behind."),
       param::reference("server", "The server to ask; otherwise the first that runs.",
                        sim::names_in_cluster("server")),
       param::duration("block", "Then ask again, and wait this long for a change.").pool({2s})},
      query_catalog);

  world.add_request(
      {"change-leader", "Move the leader role, or have it won again.", catalog_subsystem,
       clusters_feature, 1},
      {cluster_param(), param::reference("to", "The new leader; otherwise the next server.",
                                         sim::names_in_cluster("server"))},
      change_leader);
}

}  // namespace stalemate::world
