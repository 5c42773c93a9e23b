#pragma once

#include "stalemate/records/agents.hpp"
#include "stalemate/runtime/result.hpp"

// What an agent makes of a registration before it looks at its own state.
namespace stalemate::core {

/// Gives the service an ID, its tagged addresses, and an ID and a name for each check.
void fill_in_defaults(LocalService& service);

/// Fails with `invalid` for a probe that Consul refuses, and with `unimplemented` for any other.
Status check_probe_request(const CheckDefinition& check);

}  // namespace stalemate::core
