// It goes by the sorts of name that the object store and the catalog put in a layout, so it serves
// any world that takes those parts.
#include "wiring/replaced_process.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "stalemate/program/program_world.hpp"
#include "stalemate/sim/plan/input_error.hpp"

namespace stalemate::program {
namespace {

std::vector<Address> processes_of_sort(const sim::Layout& layout, std::string_view sort,
                                       std::string_view cluster = {}) {
  std::vector<Address> addresses;
  for (const std::string& name : layout.names(sort, cluster)) {
    if (const auto found = layout.find_process(name, cluster)) addresses.push_back(*found);
  }
  return addresses;
}

bool is_client(const sim::Layout& layout, const sim::ProcessInfo& process) {
  return process.exposure == sim::Exposure::fallible && !process.calls.empty() &&
         !layout.names("API server").contains(process.full_name()) &&
         !layout.names("agent", process.cluster).contains(process.name);
}

/// A process called AGENT-something talks to that agent, and a further program to the first agent
/// that is no server. Any other talks to the first server.
api::ConsulBackend consul_of(const sim::Layout& layout, const sim::ProcessInfo& process) {
  const sim::Layout::Names& clusters = layout.names("cluster");
  const std::string cluster =
      process.cluster.empty() && !clusters.empty() ? *clusters.begin() : process.cluster;
  api::ConsulBackend backend{.datacenter = cluster,
                             .servers = processes_of_sort(layout, "server", cluster)};
  if (backend.servers.empty()) return {};
  const std::string neighbour = process.name.substr(0, process.name.rfind('-'));
  const sim::Layout::Names& agents = layout.names("agent", cluster);
  const auto agent = std::ranges::find_if(agents, [&](const std::string& name) {
    return process.name == program_process ? !layout.names("server", cluster).contains(name)
                                           : name == neighbour;
  });
  backend.agent =
      agent != agents.end() ? *layout.find_process(*agent, cluster) : backend.servers.front();
  return backend;
}

Address find_client(const sim::Layout& layout, const std::string& process) {
  const std::optional<Address> found = layout.find_process(process);
  if (found && is_client(layout, layout.process(*found))) return *found;
  std::vector<std::string> clients;
  for (std::uint32_t index = 0; index < layout.processes().size(); ++index) {
    if (is_client(layout, layout.processes()[index]))
      clients.push_back(layout.short_name(Address{index}));
  }
  throw sim::InputError(fmt::format(
      fmt::runtime(
          found
              ? "--replace: '{}' is no client of an HTTP API, so no program can take its place; {}"
              : "--replace: this world has no process called '{}'; {}"),
      process,
      clients.empty() ? "it has none that can be replaced"
                      : fmt::format("these can be replaced: {}", fmt::join(clients, ", "))));
}

}  // namespace

bool Backends::reach(Address server) const {
  return server == consul.agent || std::ranges::count(consul.servers, server) > 0 ||
         std::ranges::count(api_servers, server) > 0;
}

Backends backends_of(const sim::Layout& layout, Address process) {
  return {processes_of_sort(layout, "API server"), consul_of(layout, layout.process(process))};
}

std::vector<Address> find_replaced_processes(const sim::Layout& layout,
                                             const std::vector<std::string>& names) {
  if (layout.names("API server").empty() && layout.names("cluster").empty()) {
    throw sim::InputError("this world has no object store and no catalog for a program to call");
  }
  std::vector<Address> addresses;
  for (const std::string& name : names) {
    const Address address = find_client(layout, name);
    if (std::ranges::count(addresses, address) == 0) addresses.push_back(address);
  }
  return addresses;
}

}  // namespace stalemate::program
