#pragma once

#include <string>
#include <vector>

#include "stalemate/api/consul.hpp"
#include "stalemate/sim/plan/layout.hpp"

namespace stalemate::program {

/// The place of one process in a world, and what its two APIs lead to from there.
struct ReplacedProcess {
  Address process = Address::nobody;
  /// Empty if the world has no object store.
  std::vector<Address> api_servers;
  /// It has no servers if the world has no cluster.
  api::ConsulBackend consul;

  /// Whether one of the APIs leads to that process.
  bool reaches(Address server) const;
};

/// Only a client can be replaced: no front lets a program answer the other processes. Throws
/// InputError.
ReplacedProcess find_replaced_process(const sim::Layout& layout, const std::string& process);

}  // namespace stalemate::program
