// The `stalemate` command is made as a user's would be.
#include "stalemate/main.hpp"

#include "stalemate/world/control_plane.hpp"

stalemate::sim::WorldType stalemate::make_world() {
  return world::control_plane();
}
