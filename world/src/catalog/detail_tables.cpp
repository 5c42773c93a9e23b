// The tables of what the catalog's main ones only count, or leave out.
#include "catalog/tables.hpp"

namespace stalemate::world {
namespace {

using ledger::ClusterLedger;

Rows meta_rows(const Stage& /*stage*/, const ClusterLedger& cluster) {
  Rows rows;
  for (const auto& [place, instance] : cluster.catalog->instances) {
    for (const auto& [key, value] : instance.details->meta)
      rows.push_back({instance.peer, instance.node, instance.ns, instance.service, key, value});
  }
  return rows;
}

Rows export_rows(const Stage& /*stage*/, const ClusterLedger& cluster) {
  Rows rows;
  for (const core::Export& exported : cluster.catalog->exports)
    rows.push_back({exported.peer, exported.service.ns, exported.service.name});
  return rows;
}

Rows agent_check_rows(const Stage& /*stage*/, const ClusterLedger& cluster) {
  Rows rows;
  for (const auto& [name, agent] : cluster.agents) {
    for (const auto& [key, service] : agent.services) {
      for (const core::CheckDefinition& check : service.checks) {
        const bool has_result = check.is_probed() && cluster.probes.contains(check.target);
        const core::CheckReport& report = *check.report;
        rows.push_back({name, service.ns, service.service, check.name, check.id,
                        to_text(has_result ? cluster.probe_status(check.target) : report.status),
                        report.output, report.ttl, report.deregister_after});
      }
    }
  }
  return rows;
}

Rows watched_instance_rows(const Stage& stage, const ClusterLedger& cluster) {
  Rows rows;
  for (const auto& [agent, view] : cluster.watches()) {
    for (const auto& [node, instance, checks] : view->entries) {
      auto worst = core::CheckStatus::passing;
      for (const core::Check& check : checks) worst = std::max(worst, check.status);
      rows.push_back({stage.layout().process(agent).name, instance.peer, node.name, node.address,
                      instance.ns, instance.service, instance.id, instance.port, to_text(worst),
                      instance.tags->size(), checks.size()});
    }
  }
  return rows;
}

}  // namespace

void declare_detail_tables(sim::WorldType& world, const CatalogColumns& columns) {
  add_cluster_table(world, "meta", "The metadata of the instances in each catalog.",
                    {columns.peer, columns.node, namespace_column(), columns.service,
                     param::text("key", "The key."), param::text("value", "Its value.")},
                    meta_rows);
  add_cluster_table(world, "exports", "The services that each cluster exports.",
                    {param::text("to", "The cluster that may import it.")
                         .holding(sim::values_given({{"export", "to"}})),
                     namespace_column(),
                     Param(columns.service).holding(sim::values_given({{"export", "service"}}))},
                    export_rows);
  add_cluster_table(
      world, "agent-checks",
      "The checks in each agent's own state. A node's own have an empty service.",
      {columns.agent, namespace_column(), columns.service, columns.check,
       param::text("check-id", "Its ID."), status_param("Its status, or what its probe finds."),
       param::text("output", "What it last had to say."),
       param::duration("ttl", "Its TTL; zero if it has none."),
       param::duration("deregister-after", "When it removes its service; zero if never.")},
      agent_check_rows);
  // Whether an update came before an expiry shows in the output, and a fault may decide that.
  world.tables.back().twin = sim::TwinRole::ignored;
  add_cluster_table(
      world, "watched-instances", "The instances in the views that agents keep for watch-service.",
      {columns.agent, columns.peer, columns.node, param::text("address", "Its node's address."),
       namespace_column(), columns.service, columns.service_id, columns.port,
       status_param("The worst of its checks and its node's."),
       param::integer("tags", "How many tags it has."),
       param::integer("checks", "How many checks it and its node have.")},
      watched_instance_rows);
  // A view lasts until its agent crashes.
  world.tables.back().twin = sim::TwinRole::ignored;
}

}  // namespace stalemate::world
