// The processes behind the Consul front of `serve`.
#include <memory>
#include <optional>

#include "stalemate/api/consul.hpp"
#include "stalemate/core/catalog/server.hpp"
#include "stalemate/core/log/log_service.hpp"
#include "stalemate/core/membership/agent.hpp"
#include "stalemate/core/membership/gossip.hpp"
#include "stalemate/fakes/machines.hpp"
#include "stalemate/runtime/hash.hpp"

namespace stalemate::api {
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

struct MachineProgram {
  MachineProgram(Process& process, bool probes_pass) : machines(process) {
    if (!probes_pass) return;
    static_cast<void>(
        machines.set_probes({.results = {{core::any_probe_target, core::CheckStatus::passing}}}));
  }

  world::Machines machines;
};

struct ServerProgram {
  ServerProgram(Process& process, Address log, Address gossip)
      : server(process, {served_datacenter, log, gossip}) {}

  core::CatalogServer server;
  std::optional<core::Agent> agent;
};

}  // namespace

ConsulBackend add_consul_cluster(live::RealRuntime& runtime, bool probes_pass) {
  const Address log = runtime.add_process("raft");
  const Address gossip = runtime.add_process("gossip");
  const Address server = runtime.add_process(lone_server().name);
  const Address machines = runtime.run_as<MachineProgram>("machines", probes_pass);
  runtime.start(log, [](Process& process) { return std::make_shared<RaftProgram>(process); });
  runtime.start(gossip, [](Process& process) { return std::make_shared<GossipProgram>(process); });
  ServerProgram* program = nullptr;
  runtime.start(server, [&](Process& process) {
    auto made = std::make_shared<ServerProgram>(process, log, gossip);
    program = made.get();
    return made;
  });
  // An agent whose first sync met no leader would back off, and hold back the first writes.
  while (program->server.tracker() == nullptr) runtime.run(100us);
  Process& process = *runtime.process(server);
  program->agent.emplace(
      process, core::AgentConfig{lone_server(), {server}, gossip, machines, lone_server().name});
  process.run_ready();
  while (program->server.tables().checks.empty()) runtime.run(100us);
  return {served_datacenter, server, {server}, machines};
}

}  // namespace stalemate::api
