#pragma once

#include <functional>

#include "stalemate/world.hpp"

namespace stalemate::toy {

/// The verb `put` gives a value to the process `source`, which passes it on to `mirror` until that
/// has it. With the defect `gives-up` it tries once. There is no invariant.
///
/// The tables `mirrored` and `seen` hold the mirror's value and all that it has had.
sim::WorldType make_mirror_world();

/// That world with a process `extra`, which runs `body` as a blocking function.
sim::WorldType make_world_with(std::function<void(Blocking&, Address mirror)> body);

struct Put {
  using Reply = Done;
  std::string value;
  Subject subject() const { return {"put", "Value", {}, value, true}; }
};

}  // namespace stalemate::toy
