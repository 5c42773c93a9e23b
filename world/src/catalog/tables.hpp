#pragma once

#include "catalog/clusters.hpp"

namespace stalemate::world {

/// For Param::holding: the agents of every cluster, under each name that they take.
void possible_agents(sim::PossibleValues& values);

/// Adds a table whose first column is `cluster`. `rows_of` gives one cluster's rows without it.
void add_cluster_table(sim::WorldType& world, std::string name, std::string doc,
                       std::vector<Param> columns,
                       Rows (*rows_of)(const Stage&, const ledger::ClusterLedger&));

}  // namespace stalemate::world
