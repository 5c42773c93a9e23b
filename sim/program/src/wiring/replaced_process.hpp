#pragma once

#include <string>
#include <vector>

#include "stalemate/api/consul.hpp"
#include "stalemate/sim/plan/layout.hpp"

namespace stalemate::program {

/// What the two APIs lead to, from the place of one process.
struct Backends {
  /// Empty if the world has no object store.
  std::vector<Address> api_servers;
  /// It has no servers if the world has no cluster.
  api::ConsulBackend consul;

  /// Whether one of the APIs leads to that process.
  bool reach(Address server) const;
};

Backends backends_of(const sim::Layout& layout, Address process);

/// Only a client can be replaced: no front lets a program answer the other processes. Throws
/// InputError.
std::vector<Address> find_replaced_processes(const sim::Layout& layout,
                                             const std::vector<std::string>& names);

}  // namespace stalemate::program
