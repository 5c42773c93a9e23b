// The clusters, as a part of any world.
#include "stalemate/world/catalog.hpp"

#include <algorithm>
#include <stdexcept>

#include "catalog/clusters.hpp"
#include "stalemate/sim/optional_faults.hpp"

namespace stalemate::world {
namespace {

const Cluster& cluster_or_first(const Stage& stage, const std::string& name) {
  const auto& clusters = stage.part<ClustersPart>().clusters;
  const auto found = name.empty() ? clusters.begin() : clusters.find(name);
  if (found == clusters.end())
    throw std::invalid_argument("this run has no cluster '" + name + "'");
  return found->second;
}

}  // namespace

void add_catalog(sim::WorldType& world, Presence presence) {
  add_catalog_checks(world);
  declare_clusters(world);
  sim::add_disk_faults(world);
  if (presence == Presence::always) {
    Param& clusters = declared_as(world.setup.fields, clusters_feature);
    clusters.fallback = Value::record({{"east", Value::record({{"servers", 1}})}});
    clusters.least = 1;
  }
  // A watch lives in its agent's memory, and an ended peering keeps the last lists that got
  // through.
  declared_as(world.tables, "watches").twin = sim::TwinRole::ignored;
  // Under tag-override, they are those of whoever wrote last.
  declared_as(world.tables, "tags").twin = sim::TwinRole::ignored;
  declared_as(world.tables, "peerings").twin = sim::TwinRole::history;
  declared_as(world.verbs, "deregister").targets = {"instances"};
  declared_as(world.verbs, "unpeer").targets = {"peerings"};
  for (const char* request : {"add-check", "set-maintenance"})
    declared_as(world.verbs, request).targets = {"agent-services"};
  // Each leaves an agent with another identity.
  for (const char* fault : {"replace-agent", "rename-agent"})
    declared_as(world.verbs, fault).heals = false;
}

const std::vector<Address>& catalog_servers(const Stage& stage, const std::string& cluster) {
  return cluster_or_first(stage, cluster).servers;
}

const core::CatalogTables& stored_catalog(const Stage& stage, const std::string& cluster) {
  return cluster_or_first(stage, cluster).catalog.tables();
}

}  // namespace stalemate::world
