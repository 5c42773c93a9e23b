#include "catalog/tables.hpp"

namespace stalemate::world {
namespace {

using core::find_in;
using ledger::ClusterLedger;

std::string label_of(const Stage& stage, core::NodeId id) {
  const std::string* label = find_in(stage.part<ClustersPart>().id_labels, id);
  return label != nullptr ? *label : id.text();
}

Rows nodes(const Stage& stage, const ClusterLedger& cluster) {
  Rows rows;
  for (const auto& [key, node] : cluster.catalog->nodes) {
    rows.push_back({node.peer, node.name, label_of(stage, node.id), node.address});
  }
  return rows;
}

Rows instances(const Stage& /*stage*/, const ClusterLedger& cluster) {
  Rows rows;
  for (const auto& [key, instance] : cluster.catalog->instances) {
    auto worst = core::CheckStatus::passing;
    for (const auto& [check_key, check] : core::entries_on(cluster.catalog->checks, key.node)) {
      if (check.instance.empty() || check.instance_key() == key)
        worst = std::max(worst, check.status);
    }
    rows.push_back({instance.peer, instance.node, instance.ns, instance.service, instance.id,
                    instance.port, to_text(worst), instance.details->address,
                    instance.details->weights.passing, instance.details->weights.warning});
  }
  return rows;
}

Rows tags(const Stage& /*stage*/, const ClusterLedger& cluster) {
  Rows rows;
  for (const auto& [key, instance] : cluster.catalog->instances) {
    for (const std::string& tag : *instance.tags)
      rows.push_back({instance.peer, instance.node, instance.ns, instance.service, tag});
  }
  return rows;
}

Rows checks(const Stage& /*stage*/, const ClusterLedger& cluster) {
  Rows rows;
  for (const auto& [key, check] : cluster.catalog->checks) {
    const core::Instance* instance = find_in(cluster.catalog->instances, check.instance_key());
    rows.push_back({check.peer, check.node, check.ns, instance != nullptr ? instance->service : "",
                    ledger::is_leaders(check) ? check.id : check.name, to_text(check.status)});
  }
  return rows;
}

Rows members(const Stage& stage, const ClusterLedger& cluster) {
  Rows rows;
  for (const auto& [name, member] : *cluster.members) {
    rows.push_back({member.name, label_of(stage, member.id), to_text(member.state)});
  }
  return rows;
}

Rows agent_services(const Stage& /*stage*/, const ClusterLedger& cluster) {
  Rows rows;
  for (const auto& [name, agent] : cluster.agents) {
    for (const auto& [key, service] : agent.services) {
      if (!service.is_node())
        rows.push_back({name, service.ns, service.service, service.checks.size(), service.id,
                        service.port, service.details->tag_override});
    }
  }
  return rows;
}

Rows peerings(const Stage& /*stage*/, const ClusterLedger& cluster) {
  static const core::PeerStatus unknown;
  Rows rows;
  const core::PeerTracker* tracker = cluster.tracker();
  for (const auto& [peer, peering] : cluster.catalog->peerings) {
    const core::PeerStatus* tracked = tracker != nullptr ? find_in(*tracker, peer) : nullptr;
    const core::PeerStatus& status = tracked != nullptr ? *tracked : unknown;
    rows.push_back({peer, to_text(peering.state), status.connected, status.imported.size(),
                    status.exported.size()});
  }
  return rows;
}

Rows watches(const Stage& stage, const ClusterLedger& cluster) {
  Rows rows;
  for (const auto& [agent, view] : cluster.watches()) {
    rows.push_back({stage.layout().process(agent).name, view->service.peer, view->service.name.ns,
                    view->service.name.name, view->entries.size()});
  }
  return rows;
}

void possible_peers(sim::PossibleValues& values) {
  values.add("");
  values.add_all(values.layout().names("cluster"));
}

void possible_nodes(sim::PossibleValues& values) {
  possible_agents(values);
  values.add_all(values.given({"register", "node"}));
}

void possible_node_ids(sim::PossibleValues& values) {
  values.add("");
  values.add_all(values.given({"register", "node-id"}));
}

/// The steps that put a service into a catalog. A job's checks are on a service of its name.
std::vector<sim::StepKey> service_keys() {
  return {{"register", "service"},
          {"add-service", "service"},
          {"run-job", "job"},
          {"run-job", "checks.service"}};
}

void possible_service_ids(sim::PossibleValues& values) {
  for (const sim::StepKey& key : service_keys()) {
    values.add_all(values.given(key));
    if (key.verb == "run-job") values.add_derived_from(values.given(key));
  }
  values.add_all(values.given({"register", "service-id"}));
  values.add_all(values.given({"add-service", "service-id"}));
}

void possible_checks(sim::PossibleValues& values) {
  values.add(core::liveness_check);
  values.add_all(values.given({"", "checks.name"}));
  values.add_all(values.given({"add-check", "check"}));
  for (const std::string& service : values.given({"add-service", "service"})) {
    values.add(fmt::format("Service '{}' check", service));
  }
  // An imported check has no name.
  if (!values.given({"peer", "importer"}).empty()) values.add("");
  if (values.given({"set-maintenance", "agent"}).empty()) return;
  values.add_all({"Node Maintenance Mode", "Service Maintenance Mode"});
}

}  // namespace

void possible_agents(sim::PossibleValues& values) {
  for (const std::string& cluster : values.layout().names("cluster")) {
    values.add_all(values.layout().names(agent_sort, cluster));
  }
  values.add_all(values.given({"rename-agent", "node"}));
}

void add_cluster_table(sim::WorldType& world, std::string name, std::string doc,
                       std::vector<Param> columns,
                       Rows (*rows_of)(const Stage&, const ClusterLedger&)) {
  columns.insert(columns.begin(), cluster_column());
  world.tables.push_back({std::move(name), std::move(doc), clusters_feature, std::move(columns),
                          [rows_of](Stage& stage) {
                            Rows rows;
                            for (const auto& [cluster, cluster_ledger] :
                                 catalog_ledger(stage).clusters) {
                              for (sim::Table::Row& row : rows_of(stage, cluster_ledger)) {
                                sim::Table::Row& whole = rows.emplace_back();
                                whole.reserve(row.size() + 1);
                                whole.emplace_back(cluster);
                                std::ranges::move(row, std::back_inserter(whole));
                              }
                            }
                            return rows;
                          }});
}

void declare_cluster_tables(sim::WorldType& world) {
  const Param peer =
      param::text("peer", "The cluster that it was imported from; empty for the cluster's own.")
          .holding(possible_peers);
  const Param node = param::text("node", "The node's name.").holding(possible_nodes);
  const Param id =
      param::text(
          "node-id",
          "The label of its ID: as registered, or CLUSTER/AGENT with a '+' for each replacement.")
          .holding(possible_node_ids);
  const Param agent = param::text("agent", "The agent's name.").holding(possible_agents);
  const Param service =
      param::text("service", "The service's name.")
          .holding(sim::values_given(service_keys(), {std::string(core::server_service)}));
  const Param service_id =
      param::text("service-id", "The instance's ID.").holding(possible_service_ids);
  const Param port =
      param::integer("port", "Its port.")
          .holding(sim::values_given({{"register", "port"}, {"add-service", "port"}}, {"0"}));

  add_cluster_table(world, "nodes", "The nodes in each catalog.",
                    {peer, node, id,
                     param::text("address", "Its address.")
                         .holding(sim::values_given({{"register", "address"}}, {""}))},
                    nodes);
  add_cluster_table(
      world, "instances", "The service instances in each catalog.",
      {peer, node, namespace_column(), service, service_id, port,
       status_param("The worst of its checks and its node's."),
       param::text("service-address", "Its own address; empty if it is its node's.")
           .holding(sim::values_given(
               {{"register", "service-address"}, {"add-service", "service-address"}}, {""})),
       param::integer("passing-weight", "Its share of the traffic while it passes."),
       param::integer("warning-weight", "Its share while it warns.")},
      instances);
  add_cluster_table(
      world, "tags", "The tags of the instances in each catalog.",
      {peer, node, namespace_column(), service,
       param::text("tag", "The tag.")
           .holding(sim::values_given({{"register", "tags"}, {"add-service", "tags"}}))},
      tags);
  add_cluster_table(
      world, "checks", "The checks in each catalog. A node's own have an empty service.",
      {peer, node, namespace_column(), service,
       param::text("check", "Its name.").holding(possible_checks), status_param("Its status.")},
      checks);
  add_cluster_table(
      world, "members", "The agents that gossip knows.",
      {agent, id, param::choice<core::MemberState>("state", "What gossip believes of it.")},
      members);
  add_cluster_table(
      world, "agent-services", "The services in each agent's own state.",
      {agent, namespace_column(), service, param::integer("checks", "How many checks it has."),
       service_id, port,
       param::flag("tag-override",
                   "Whether the agent accepts the tags that it finds in the catalog.")},
      agent_services);
  add_cluster_table(
      world, "peerings", "Each side of each peering, as its leader's tracker has it.",
      {param::text("peer", "The other cluster.")
           .holding(sim::values_given({{"peer", "exporter"}, {"peer", "importer"}})),
       param::choice<core::PeeringState>(
           "state", "Whether it is in force, was deleted here, or was deleted by the peer."),
       param::flag("connected", "Whether it is importing."),
       param::integer("imported-services", "How many names the latest list received had."),
       param::integer("exported-services", "How many names the latest list sent had.")},
      peerings);
  add_cluster_table(world, "watches", "The views that agents keep for watch-service.",
                    {agent, peer, namespace_column(),
                     Param(service).holding(sim::values_given({{"watch-service", "service"}})),
                     param::integer("instances", "How many the view has.")},
                    watches);
  declare_detail_tables(world, {peer, node, agent, service, service_id, port,
                                param::text("check", "Its name.").holding(possible_checks)});
}

}  // namespace stalemate::world
