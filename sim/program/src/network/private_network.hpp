#pragma once

#include <deque>
#include <map>
#include <set>

#include "network/relay.hpp"
#include "system/launcher.hpp"
#include "tracing/tracer.hpp"

namespace stalemate::program {

/// Gives traced programs a network of their own, on which they reach only our listeners, their own,
/// and the endpoints that are allowed. It guards against accidents, and not against hostile code.
///
/// Each TCP socket that they ask for is really a Unix socket, which can reach no network, takes no
/// real port, and delivers at once. Their UDP sockets are real, and each destination is checked.
class PrivateNetwork {
 public:
  PrivateNetwork(Tracer& tracer, std::vector<Endpoint> allowed);

  Listener listen(std::uint16_t port);
  Relay& relay() { return relay_; }
  const Relay& relay() const { return relay_; }
  /// Such as "10.0.0.1:443" or "10.0.0.2:53 (UDP)".
  std::set<std::string> refused(int least_tries) const;
  /// A blocking socket has been given a timeout, which only the kernel can keep.
  bool has_socket_timeouts() const { return has_socket_timeouts_; }

 private:
  /// What the program believes about one of its IP sockets.
  struct Socket {
    int family = 0;
    bool is_stream = false;
    std::optional<Endpoint> local;
    std::optional<Endpoint> peer;
  };
  struct Port {
    Endpoint endpoint;
    /// The address of the Unix socket that stands for it.
    std::string name;
    /// The connections that have yet to be accepted: where each came from, and where it was sent.
    std::deque<std::pair<Endpoint, Endpoint>> backlog;
  };
  /// The address that the kernel should see, or else the errno of a refusal.
  struct Route {
    std::string address;
    int error = 0;
  };

  /// The one that the first argument of its call names. Null if that is no IP socket.
  Socket* socket_of(const Thread& thread);
  Port* port_for(const Endpoint& destination);
  std::string name_for(const Endpoint& endpoint) const;
  std::uint16_t free_port();
  Route refuse(const Thread& thread, const std::string& destination, int error);

  void create(Thread& thread);
  void bind(Thread& thread);
  void connect(Thread& thread);
  void accept(Thread& thread);
  void send_to(Thread& thread);
  void send_message(Thread& thread, bool is_one_of_several);
  void tell_name(Thread& thread, std::optional<Endpoint> Socket::* which);
  void set_option(Thread& thread);
  void get_option(Thread& thread);

  Route route(const Thread& thread, std::string_view address);
  Route route_stream(const Thread& thread, const Endpoint& destination);
  Route route_datagram(const Thread& thread, const Socket& socket, const Endpoint& destination);
  Route route_unix(const Thread& thread, std::string_view address);

  std::vector<Endpoint> allowed_;
  /// Sets the names of this network's Unix sockets apart from any other's.
  std::string prefix_;
  /// The loopback address on which this network's UDP sockets are really bound.
  std::uint32_t datagram_address_;
  /// By inode.
  std::map<ino_t, Socket> sockets_;
  std::deque<Port> ports_;
  std::set<std::uint16_t> datagram_ports_;
  std::set<std::string> unix_names_;
  std::size_t ports_given_ = 0;
  std::size_t relayed_connections_ = 0;
  Relay relay_;
  std::map<std::string, int> refusals_;
  bool has_socket_timeouts_ = false;
};

}  // namespace stalemate::program
