#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace stalemate::program {

/// An IP address and a port. An IPv4 address is held as IPv6 maps it.
struct Endpoint {
  using Ip = std::array<std::uint8_t, 16>;

  static Endpoint ipv4(std::uint32_t address, std::uint16_t port);
  static Endpoint loopback(std::uint16_t port);
  /// Nothing unless the bytes are a sockaddr_in or a sockaddr_in6.
  static std::optional<Endpoint> of_socket_address(std::string_view bytes);

  bool is_ipv4() const;
  bool is_wildcard() const;
  /// A connection to it stays on this machine.
  bool is_local() const;
  /// `family` is AF_INET or AF_INET6.
  std::string socket_address(int family) const;
  /// Such as "10.0.0.1:443" or "[::1]:53".
  std::string text() const;

  auto operator<=>(const Endpoint&) const = default;

  Ip ip{};
  std::uint16_t port = 0;
};

/// Each address of HOST:PORT. Throws InputError.
std::vector<Endpoint> resolve_endpoint(const std::string& host_and_port);

}  // namespace stalemate::program
