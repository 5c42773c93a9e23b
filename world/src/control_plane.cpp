#include "stalemate/world/control_plane.hpp"

#include "stalemate/parts.hpp"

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
  return world;
}

}  // namespace stalemate::world
