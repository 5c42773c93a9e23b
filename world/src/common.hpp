#pragma once

#include <memory>

#include "stalemate/sim/possible_values.hpp"
#include "stalemate/sim/stage.hpp"
#include "stalemate/sim/world_type.hpp"
#include "stalemate/world/basics.hpp"

// What the subsystems' declarations share.
namespace stalemate::world {

using sim::Context;
using sim::Drawn;
using sim::Param;
using sim::Stage;
using sim::Value;
namespace param = sim::param;

using Rows = std::vector<sim::Table::Row>;

inline Param namespace_param() {
  return param::text("namespace", "The namespace, which is made on first use.")
      .by_default("default")
      .pool({"default", "shop"});
}

inline Param namespace_column() {
  return param::text("namespace", "Its namespace.")
      .holding(sim::values_given({{"", "namespace"}, {"apply", "object.metadata.namespace"}},
                                 {"default"}));
}

/// Any text will do, but what is worth drawing depends on the step's other keys.
inline sim::Domain any_name(std::string noun, sim::Domain::Lister pool) {
  return {std::move(noun), std::move(pool), [](const Context&, std::string_view) { return true; }};
}

/// Has the host build a Program at each start, from its process and copies of `args`.
template <class Program, class... Args>
void boot_with(sim::Host& host, Args... args) {
  host.set_boot(
      [args...](Process& process) { return std::make_shared<Program>(process, args...); });
}

}  // namespace stalemate::world
