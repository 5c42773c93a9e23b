#include "stalemate/world/control_plane.hpp"

#include "stalemate/parts.hpp"
#include "stalemate/sim/optional_faults.hpp"

namespace stalemate::world {

sim::WorldType control_plane() {
  sim::WorldType world;
  Objects objects = add_object_store(world, Presence::when_named);
  add_statefulsets(objects);
  add_load_balancers(objects);
  add_catalog(world, Presence::when_named);
  add_workloads(world);
  add_deployments(objects);
  add_jobs(objects);
  add_volumes(objects);
  // The core keeps two copies of each record in one file, and other damage can take both.
  sim::allow_corruption(world, {sim::Damage::bit});
  return world;
}

}  // namespace stalemate::world
