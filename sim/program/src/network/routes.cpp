// Where each destination of the private network leads.
#include <algorithm>
#include <cstddef>
#include <filesystem>

#include <fmt/format.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "network/private_network.hpp"
#include "network/socket_addresses.hpp"

namespace stalemate::program {
namespace {

/// Sets a bound to the memory and the report of a program that scans a network.
constexpr std::size_t most_refusals = 100;

Descriptor listen_at(const std::string& name) {
  Descriptor socket(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  checked(::bind(*socket, reinterpret_cast<const sockaddr*>(name.data()),
                 static_cast<socklen_t>(name.size())),
          "cannot listen for the program");
  checked(::listen(*socket, SOMAXCONN), "cannot listen for the program");
  return socket;
}

}  // namespace

std::string abstract_unix_address(std::string_view name) {
  return std::string(Thread::bytes_of(sa_family_t{AF_UNIX})) + '\0' + std::string(name);
}

std::string unix_name_in(const Thread& thread, std::string_view address) {
  const std::string_view name = address.substr(offsetof(sockaddr_un, sun_path));
  if (name.empty() || name.front() == '\0')
    return "@" + std::string(name.substr(name.empty() ? 0 : 1));
  std::error_code ignored;
  const auto folder =
      std::filesystem::read_symlink(fmt::format("/proc/{}/cwd", thread.id()), ignored);
  return std::filesystem::weakly_canonical(folder / name.substr(0, name.find('\0')), ignored);
}

int family_of(std::string_view address) {
  sa_family_t family = AF_UNSPEC;
  if (address.size() >= sizeof family)
    address.copy(reinterpret_cast<char*>(&family), sizeof family);
  return family;
}

Listener PrivateNetwork::listen(std::uint16_t port) {
  const Endpoint endpoint = Endpoint::loopback(port);
  return {listen_at(ports_.emplace_back(endpoint, name_for(endpoint)).name), port};
}

std::string PrivateNetwork::name_for(const Endpoint& endpoint) const {
  return abstract_unix_address(prefix_ + endpoint.text());
}

// The latest listener wins, since one on the same port before it may have been closed.
PrivateNetwork::Port* PrivateNetwork::port_for(const Endpoint& destination) {
  const auto serves = [&](const Port& port) {
    const Endpoint& bound = port.endpoint;
    const bool takes_any = bound.is_wildcard() && (destination.is_ipv4() || !bound.is_ipv4());
    return bound.port == destination.port &&
           (bound.ip == destination.ip || (destination.is_local() && takes_any) ||
            (destination.is_wildcard() && bound.is_local()));
  };
  const auto found = std::ranges::find_if(ports_.rbegin(), ports_.rend(), serves);
  return found != ports_.rend() ? &*found : nullptr;
}

PrivateNetwork::Route PrivateNetwork::refuse(const Thread& thread, const std::string& destination,
                                             int error) {
  int& tries =
      refusals_[refusals_.size() < most_refusals || refusals_.contains(destination) ? destination
                                                                                    : "others"];
  if (tries == 0 || !thread.process().job->is_check()) ++tries;
  return {.error = error};
}

std::set<std::string> PrivateNetwork::refused(int least_tries) const {
  std::set<std::string> destinations;
  for (const auto& [destination, tries] : refusals_) {
    if (tries >= least_tries) destinations.insert(destination);
  }
  return destinations;
}

PrivateNetwork::Route PrivateNetwork::route(const Thread& thread, std::string_view address) {
  const Socket* const socket = socket_of(thread);
  const std::optional<Endpoint> destination = Endpoint::of_socket_address(address);
  if (destination && socket != nullptr) {
    return socket->is_stream ? route_stream(thread, *destination)
                             : route_datagram(thread, *socket, *destination);
  }
  // A socket that we have not seen made has come from outside.
  if (destination) return refuse(thread, destination->text(), EACCES);
  if (family_of(address) == AF_UNIX) return route_unix(thread, address);
  // The kernel would send an IPv4 datagram to an address of no family.
  const bool is_for_kernel = family_of(address) == AF_NETLINK;
  return is_for_kernel ? Route{std::string(address)} : Route{.error = EAFNOSUPPORT};
}

PrivateNetwork::Route PrivateNetwork::route_stream(const Thread& thread,
                                                   const Endpoint& destination) {
  if (const Port* const port = port_for(destination)) return {port->name};
  if (std::ranges::count(allowed_, destination) == 0) {
    return refuse(thread, destination.text(), destination.is_local() ? ECONNREFUSED : ENETUNREACH);
  }
  const std::string name =
      abstract_unix_address(fmt::format("{}relay-{}", prefix_, ++relayed_connections_));
  return {name, relay_.open(destination, listen_at(name))};
}

PrivateNetwork::Route PrivateNetwork::route_datagram(const Thread& thread, const Socket& socket,
                                                     const Endpoint& destination) {
  if (destination.is_local() && datagram_ports_.contains(destination.port)) {
    return {Endpoint::ipv4(datagram_address_, destination.port).socket_address(socket.family)};
  }
  if (std::ranges::count(allowed_, destination) > 0)
    return {destination.socket_address(socket.family)};
  return refuse(thread, destination.text() + " (UDP)", ENETUNREACH);
}

PrivateNetwork::Route PrivateNetwork::route_unix(const Thread& thread, std::string_view address) {
  const std::string name = unix_name_in(thread, address);
  if (unix_names_.contains(name)) return {std::string(address)};
  // C libraries look for a few sockets that most machines lack, and that is not worth a report.
  std::error_code ignored;
  if (!name.starts_with('@') && !std::filesystem::exists(name, ignored)) return {.error = ENOENT};
  return refuse(thread, name, ECONNREFUSED);
}

}  // namespace stalemate::program
