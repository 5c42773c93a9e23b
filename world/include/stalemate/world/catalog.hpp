#pragma once

#include <string>
#include <vector>

#include "stalemate/records/catalog.hpp"
#include "stalemate/sim/stage.hpp"
#include "stalemate/sim/world_type.hpp"
#include "stalemate/world/basics.hpp"

namespace stalemate::world {

/// Clusters, each with a catalog, servers, agents and gossip, and their snapshots and peering. One
/// that is always there is called `east`, unless the set-up names others.
void add_catalog(sim::WorldType& world, Presence presence = Presence::always);
/// Jobs on those clusters' agents. Add the catalog first.
void add_workloads(sim::WorldType& world);

// With no name, these take the run's first cluster in alphabetical order.
const std::vector<Address>& catalog_servers(const sim::Stage& stage,
                                            const std::string& cluster = {});
/// The durable truth, for tables and invariants.
const core::CatalogTables& stored_catalog(const sim::Stage& stage, const std::string& cluster = {});

}  // namespace stalemate::world
