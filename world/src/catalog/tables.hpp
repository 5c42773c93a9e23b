#pragma once

#include "catalog/clusters.hpp"

namespace stalemate::world {

/// For Param::holding: the agents of every cluster, under each name that they take.
void possible_agents(sim::PossibleValues& values);

/// Adds a table whose first column is `cluster`. `rows_of` gives one cluster's rows without it.
void add_cluster_table(sim::WorldType& world, std::string name, std::string doc,
                       std::vector<Param> columns,
                       Rows (*rows_of)(const Stage&, const ledger::ClusterLedger&));

/// The columns that several of the catalog's tables have.
struct CatalogColumns {
  Param peer;
  Param node;
  Param agent;
  Param service;
  Param service_id;
  Param port;
  Param check;
};

void declare_detail_tables(sim::WorldType& world, const CatalogColumns& columns);

}  // namespace stalemate::world
