#pragma once

#include "clusters/clusters.hpp"
#include "stalemate/world/ledger_part.hpp"

namespace stalemate::world {

/// Adds a table whose first column is `cluster`. `rows_of` gives one cluster's rows without it.
void add_cluster_table(sim::WorldType& world, std::string name, std::string doc,
                       std::vector<Param> columns,
                       Rows (*rows_of)(const Stage&, const ledger::ClusterLedger&));

}  // namespace stalemate::world
