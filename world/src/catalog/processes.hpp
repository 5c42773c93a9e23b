#pragma once

#include <optional>

#include "stalemate/core/catalog/server.hpp"
#include "stalemate/core/membership/agent.hpp"

namespace stalemate::world {

/// What runs in an agent's process. A server is an agent too.
struct AgentProgram {
  std::optional<core::CatalogServer> server;
  std::optional<core::Agent> agent;
};

}  // namespace stalemate::world
