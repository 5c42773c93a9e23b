#include "stalemate/program/endpoint.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <memory>

#include <arpa/inet.h>
#include <fmt/format.h>
#include <netdb.h>

#include "stalemate/sim/plan/input_error.hpp"

namespace stalemate::program {
namespace {

constexpr std::size_t ipv4_offset = 12;
constexpr std::uint8_t loopback_network = 127;

template <class SocketAddress>
std::optional<SocketAddress> socket_address_in(std::string_view bytes, int family) {
  SocketAddress address{};
  sa_family_t given = 0;
  // An early form of sockaddr_in6 ended before its last member.
  if (bytes.size() + sizeof(std::uint32_t) < sizeof address) return std::nullopt;
  bytes.copy(reinterpret_cast<char*>(&address), sizeof address);
  std::memcpy(&given, &address, sizeof given);
  return given == family ? std::optional(address) : std::nullopt;
}

}  // namespace

Endpoint Endpoint::ipv4(std::uint32_t address, std::uint16_t port) {
  Endpoint endpoint{{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff}, port};
  const std::uint32_t bytes = htonl(address);
  std::memcpy(&endpoint.ip[ipv4_offset], &bytes, sizeof bytes);
  return endpoint;
}

Endpoint Endpoint::loopback(std::uint16_t port) {
  return ipv4(INADDR_LOOPBACK, port);
}

std::optional<Endpoint> Endpoint::of_socket_address(std::string_view bytes) {
  if (const auto v4 = socket_address_in<sockaddr_in>(bytes, AF_INET)) {
    return ipv4(ntohl(v4->sin_addr.s_addr), ntohs(v4->sin_port));
  }
  const auto v6 = socket_address_in<sockaddr_in6>(bytes, AF_INET6);
  if (!v6) return std::nullopt;
  return Endpoint{std::to_array(v6->sin6_addr.s6_addr), ntohs(v6->sin6_port)};
}

bool Endpoint::is_ipv4() const {
  return std::equal(ip.begin(), ip.begin() + ipv4_offset, ipv4(0, 0).ip.begin());
}

bool Endpoint::is_wildcard() const {
  return ip == Ip{} || ip == ipv4(INADDR_ANY, 0).ip;
}

bool Endpoint::is_local() const {
  return is_wildcard() || ip == std::to_array(in6addr_loopback.s6_addr) ||
         (is_ipv4() && ip[ipv4_offset] == loopback_network);
}

std::string Endpoint::socket_address(int family) const {
  if (family == AF_INET) {
    sockaddr_in address{.sin_family = AF_INET, .sin_port = htons(port)};
    std::memcpy(&address.sin_addr, &ip[ipv4_offset], sizeof address.sin_addr);
    return {reinterpret_cast<const char*>(&address), sizeof address};
  }
  sockaddr_in6 address{.sin6_family = AF_INET6, .sin6_port = htons(port)};
  std::ranges::copy(ip, address.sin6_addr.s6_addr);
  return {reinterpret_cast<const char*>(&address), sizeof address};
}

std::string Endpoint::text() const {
  std::array<char, INET6_ADDRSTRLEN> host{};
  ::inet_ntop(is_ipv4() ? AF_INET : AF_INET6, &ip[is_ipv4() ? ipv4_offset : 0], host.data(),
              host.size());
  return fmt::format(fmt::runtime(is_ipv4() ? "{}:{}" : "[{}]:{}"), host.data(), port);
}

std::vector<Endpoint> resolve_endpoint(const std::string& host_and_port) {
  const std::size_t colon = host_and_port.rfind(':');
  const char* const end = host_and_port.data() + host_and_port.size();
  std::uint16_t port = 0;
  if (colon == std::string::npos || colon == 0 ||
      std::from_chars(&host_and_port[colon + 1], end, port).ptr != end || port == 0) {
    throw sim::InputError(
        fmt::format("'{}' is not a host and a port, such as 127.0.0.1:4566", host_and_port));
  }
  std::string host = host_and_port.substr(0, colon);
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);

  addrinfo* found = nullptr;
  const addrinfo hints{.ai_socktype = SOCK_STREAM};
  if (const int error = ::getaddrinfo(host.c_str(), nullptr, &hints, &found); error != 0) {
    throw sim::InputError(
        fmt::format("cannot find the host '{}': {}", host, ::gai_strerror(error)));
  }
  const std::unique_ptr<addrinfo, decltype(&::freeaddrinfo)> owned(found, ::freeaddrinfo);
  std::vector<Endpoint> endpoints;
  for (; found != nullptr; found = found->ai_next) {
    const std::string_view bytes(reinterpret_cast<const char*>(found->ai_addr), found->ai_addrlen);
    if (const auto one = Endpoint::of_socket_address(bytes)) endpoints.push_back({one->ip, port});
  }
  return endpoints;
}

}  // namespace stalemate::program
