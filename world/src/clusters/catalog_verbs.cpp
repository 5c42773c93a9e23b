// Verbs that write to the catalog directly, and move its leader.
#include "clusters/clusters.hpp"
#include "stalemate/core/log/protocol.hpp"

namespace stalemate::world {
namespace {

const std::string& instance_id(const Value& args) {
  return (args["service-id"].given() ? args["service-id"] : args["service"]).text();
}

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
                        .port = static_cast<int>(args["port"].integer())};
  }
  for (const sim::Field& item : args["checks"].fields()) {
    const Value& check = item.value;
    const std::string& name = check["name"].text();
    const bool on_node = instance.empty() || check["on-node"].flag();
    request.checks.push_back({.ns = ns,
                              .id = on_node ? name : instance + ":" + name,
                              .name = name,
                              .instance = on_node ? "" : instance,
                              .status = from_text<core::CheckStatus>(check["status"].text())});
  }
  co_return co_await call_servers(stage, cluster_in(stage, args), std::move(request));
}

Task<Status> deregister_entry(Stage& stage, Value args) {
  core::Deregister request{.node = args["node"].text(), .ns = args["namespace"].text()};
  const std::string& instance = instance_id(args);
  if (!args["check"].given()) {
    request.instance = instance;
  } else if (instance.empty()) {
    request.ns = core::default_namespace;
    request.check = args["check"].text();
  } else {
    request.check = instance + ":" + args["check"].text();
  }
  co_return co_await call_servers(stage, cluster_in(stage, args), std::move(request));
}

Task<Status> change_leader(Stage& stage, Value args) {
  const Cluster& cluster = cluster_in(stage, args);
  const Address heir =
      args["to"].given() ? stage.address(args["to"].text(), cluster.name) : Address::nobody;
  co_return co_await stage.user().call(cluster.log, core::TransferLeadership{heir}, user_timeout);
}

}  // namespace

void declare_catalog_verbs(sim::WorldType& world) {
  const Param node = param::text("node", "The node's name; case is ignored.")
                         .required()
                         .pool({"ext-1", "ext-2", "n1", "EXT-1"});
  const Param id = param::text("service-id", "The instance's ID; otherwise the service's name.")
                       .pool({"web", "web-2"})
                       .drawn(Drawn::rarely);
  const Param check =
      param::record("check", "A check of the instance, or of the node if there is no instance.",
                    {check_name_param("name", "Its name.").required(),
                     status_param("Its status.").by_default("passing"),
                     param::flag("on-node", "It checks the whole node.")});

  world.add_request(
      {"register", "Write a node, and an instance or checks on it, straight to the catalog.",
       catalog_subsystem, clusters_feature, 8, true},
      {cluster_param(), node,
       param::text("node-id", "Any label, which stands for a UUID; otherwise no ID.")
           .pool({"id-1", "id-2"}),
       param::text("address", "The node's address.")
           .by_default("192.0.2.1")
           .pool({"192.0.2.2"})
           .drawn(Drawn::rarely),
       namespace_param(),
       service_param("The service of an instance to write.").drawn(Drawn::always), id,
       param::integer("port", "The instance's port.")
           .between(0, 65'535)
           .by_default(0)
           .pool({80, 443})
           .drawn(Drawn::rarely),
       param::list("checks", "Checks to write.", check).pool({1, 2}),
       param::flag("skip-node-update", "Leave the node as it is, if it exists.")
           .drawn(Drawn::rarely)},
      register_entry);

  world.add_request(
      {"deregister", "Remove a check, else an instance, else a whole node from the catalog.",
       catalog_subsystem, clusters_feature, 4},
      {cluster_param(), node, namespace_param(), service_param("The instance, by its service."), id,
       check_name_param("check", "A check of that instance, or of the node.").drawn(Drawn::rarely)},
      deregister_entry);

  world.add_request(
      {"change-leader", "Move the leader role, or have it won again.", catalog_subsystem,
       clusters_feature, 1},
      {cluster_param(), param::reference("to", "The new leader; otherwise the next server.",
                                         sim::names_in_cluster("server"))},
      change_leader);
}

}  // namespace stalemate::world
