#pragma once

#include <memory>
#include <string>
#include <vector>

#include "stalemate/api/exchange.hpp"
#include "stalemate/live/real_runtime.hpp"
#include "stalemate/runtime/process.hpp"

namespace stalemate::api {

/// A snapshot is the one large body.
inline constexpr std::size_t largest_consul_body = 16 << 20;

/// The agent whose HTTP API a front stands for, and the servers of its cluster.
struct ConsulBackend {
  std::string datacenter;
  Address agent = Address::nobody;
  std::vector<Address> servers;
  /// Where a client may say what probes find. In a scenario, only steps may.
  Address machines = Address::nobody;
};

std::unique_ptr<Front> make_consul_front(Process& process, ConsulBackend backend);

Response consul_refusal(unsigned status, const std::string& reason);

/// Adds the processes of a cluster with one server, which is its only agent. It runs the runtime
/// until that server leads and is in the catalog. Probes find nothing until they are told what,
/// unless `probes_pass`.
ConsulBackend add_consul_cluster(live::RealRuntime& runtime, bool probes_pass = false);

}  // namespace stalemate::api
