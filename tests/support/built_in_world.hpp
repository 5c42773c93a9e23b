#pragma once

#include "stalemate/world/control_plane.hpp"

namespace stalemate::test {

/// Plans point into their world, so tests share one that lasts.
inline const sim::WorldType& built_in_world() {
  static const sim::WorldType world = world::control_plane();
  return world;
}

}  // namespace stalemate::test
