// Jobs and their allocations, as a part of any world that has the catalog.
#include "workloads/workloads.hpp"

#include <algorithm>
#include <stdexcept>

#include "stalemate/world/catalog.hpp"

namespace stalemate::world {

void add_workloads(sim::WorldType& world) {
  if (std::ranges::count(world.subsystems, catalog_subsystem, &sim::Subsystem::name) == 0) {
    throw std::invalid_argument("add the catalog before the workloads");
  }
  declare_workloads(world);
  add_workload_checks(world);
  // A fault may make a deployment miss its deadline, and what runs follows from that.
  for (const char* table : {"deployments", "allocations"})
    declared_as(world.tables, table).twin = sim::TwinRole::answer;
}

}  // namespace stalemate::world
