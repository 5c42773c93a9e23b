// The processes behind the Consul front of `serve`.
#include <memory>

#include "consul/consul.hpp"
#include "stalemate/core/catalog/server.hpp"
#include "stalemate/core/log/log_service.hpp"
#include "stalemate/core/membership/agent.hpp"
#include "stalemate/core/membership/gossip.hpp"
#include "stalemate/runtime/hash.hpp"

namespace stalemate::live {
namespace {

constexpr const char* served_datacenter = "dc1";

struct RaftProgram {
  /// A lone voter has nobody to wait for, so its election takes no time.
  explicit RaftProgram(Process& process) : log(process, catalog, 1, 0s) {}

  core::Catalog catalog;
  core::LogService log;
};

struct GossipProgram {
  explicit GossipProgram(Process& process) : gossip(process, members) {}

  core::Members members;
  core::Gossip gossip;
};

/// Its ID is the same at every launch, so a snapshot of an earlier one names this node.
core::Member lone_server() {
  const std::string name = "server-0";
  const std::string address = "127.0.0.1";
  core::NodeDetails details{.meta = {{"consul-network-segment", ""}}};
  for (const char* tag : {"lan", "lan_ipv4", "wan", "wan_ipv4"})
    details.tagged_addresses[tag] = address;
  return {.name = name,
          .id = {hash_text(name), hash_text(address)},
          .address = address,
          .is_server = true,
          .details = std::move(details)};
}

struct ServerProgram {
  ServerProgram(Process& process, Address log, Address gossip)
      : server(process, {served_datacenter, log, gossip}),
        agent(process, {lone_server(), {process.address()}, gossip}) {}

  core::CatalogServer server;
  core::Agent agent;
};

}  // namespace

ConsulBackend add_consul_cluster(RealRuntime& runtime) {
  const Address log = runtime.add_process("raft");
  const Address gossip = runtime.add_process("gossip");
  const Address server = runtime.add_process(lone_server().name);
  runtime.start(log, [](Process& process) { return std::make_shared<RaftProgram>(process); });
  runtime.start(gossip, [](Process& process) { return std::make_shared<GossipProgram>(process); });
  const core::CatalogTables* tables = nullptr;
  runtime.start(server, [&](Process& process) {
    auto program = std::make_shared<ServerProgram>(process, log, gossip);
    tables = &program->server.tables();
    return program;
  });
  // The first request must find a leader, and the server listed as alive.
  while (tables->checks.empty()) runtime.run(100us);
  return {served_datacenter, server, {server}};
}

}  // namespace stalemate::live
