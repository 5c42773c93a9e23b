// The socket calls, as the private network answers them.
#include "network/private_network.hpp"

#include <algorithm>
#include <random>

#include <fmt/format.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include "network/socket_addresses.hpp"

namespace stalemate::program {
namespace {

constexpr std::uint16_t first_free_port = 32'768;
constexpr std::uint16_t free_ports = 28'000;

ino_t inode_of(const Thread& thread, long descriptor) {
  struct stat file{};
  ::stat(fmt::format("/proc/{}/fd/{}", thread.id(), descriptor).c_str(), &file);
  return S_ISSOCK(file.st_mode) ? file.st_ino : 0;
}

/// The address at that argument, whose length is the next.
std::string address_at(const Thread& thread, int argument) {
  const auto length = static_cast<socklen_t>(thread.argument(argument + 1));
  return thread.read_bytes(thread.argument(argument),
                           std::min<std::size_t>(length, sizeof(sockaddr_storage)));
}

void replace_address(Thread& thread, int argument, std::string_view address) {
  thread.replace_argument(argument, thread.lend(address));
  thread.replace_argument(argument + 1, address.size());
}

/// Fills in a buffer whose length the next argument points to. `room` is what it was before the
/// call.
void give_back(const Thread& thread, int argument, std::string_view bytes, socklen_t room) {
  thread.write_bytes(thread.argument(argument), bytes.substr(0, room));
  thread.write(thread.argument(argument + 1), static_cast<socklen_t>(bytes.size()));
}

socklen_t room_at(const Thread& thread, int argument) {
  return thread.read<socklen_t>(thread.argument(argument + 1)).value_or(0);
}

bool succeeded(const Thread& thread) {
  return thread.registers().result() >= 0;
}

}  // namespace

PrivateNetwork::PrivateNetwork(Tracer& tracer, std::vector<Endpoint> allowed)
    : allowed_(std::move(allowed)),
      prefix_(fmt::format("stalemate-{:08x}{:08x}/", std::random_device()(), ::getpid())),
      datagram_address_(0x7f80'0000U | ::getpid()) {
  tracer.on_call("socket", [this](Thread& thread) { create(thread); });
  tracer.on_call("bind", [this](Thread& thread) { bind(thread); });
  tracer.on_call("connect", [this](Thread& thread) { connect(thread); });
  tracer.on_call("accept", [this](Thread& thread) { accept(thread); });
  tracer.on_call("accept4", [this](Thread& thread) { accept(thread); });
  tracer.on_call("sendto", [this](Thread& thread) { send_to(thread); }, IfArgument{4});
  tracer.on_call("sendmsg", [this](Thread& thread) { send_message(thread, false); });
  tracer.on_call("sendmmsg", [this](Thread& thread) { send_message(thread, true); });
  tracer.on_call("getsockname", [this](Thread& thread) { tell_name(thread, &Socket::local); });
  tracer.on_call("getpeername", [this](Thread& thread) { tell_name(thread, &Socket::peer); });
  tracer.on_call("setsockopt", [this](Thread& thread) { set_option(thread); });
  tracer.on_call("getsockopt", [this](Thread& thread) { get_option(thread); });
  // Its operations would pass no filter. Programs ask for it, and do without.
  tracer.on_call("io_uring_setup", [](Thread& thread) { thread.answer(-ENOSYS); });
}

PrivateNetwork::Socket* PrivateNetwork::socket_of(const Thread& thread) {
  const auto found = sockets_.find(inode_of(thread, thread.int_argument(0)));
  return found != sockets_.end() ? &found->second : nullptr;
}

std::uint16_t PrivateNetwork::free_port() {
  return static_cast<std::uint16_t>(first_free_port + ports_given_++ % free_ports);
}

void PrivateNetwork::create(Thread& thread) {
  const int family = thread.int_argument(0);
  const int type = thread.int_argument(1) & ~(SOCK_NONBLOCK | SOCK_CLOEXEC);
  const int protocol = thread.int_argument(2);
  if (family == AF_UNIX || family == AF_NETLINK) return;
  const bool is_ip = family == AF_INET || family == AF_INET6;
  const bool is_tcp = is_ip && type == SOCK_STREAM && (protocol == 0 || protocol == IPPROTO_TCP);
  const bool is_udp = is_ip && type == SOCK_DGRAM && (protocol == 0 || protocol == IPPROTO_UDP);
  if (!is_tcp && !is_udp) {
    // Go asks for multipath TCP first, and then for TCP.
    if (is_ip && type == SOCK_STREAM) return thread.answer(-EPROTONOSUPPORT);
    return thread.answer(-refuse(thread, "a socket that is neither TCP nor UDP", EACCES).error);
  }
  if (is_tcp) {
    thread.replace_argument(0, AF_UNIX);
    thread.replace_argument(2, 0);
  }
  thread.on_return([this, family, is_tcp](Thread& maker) {
    if (succeeded(maker)) sockets_[inode_of(maker, maker.registers().result())] = {family, is_tcp};
  });
}

void PrivateNetwork::bind(Thread& thread) {
  const std::string address = address_at(thread, 1);
  Socket* const socket = socket_of(thread);
  std::optional<Endpoint> wanted = Endpoint::of_socket_address(address);
  if (socket == nullptr && family_of(address) == AF_UNIX) {
    thread.on_return([this, address](Thread& binder) {
      if (succeeded(binder)) unix_names_.insert(unix_name_in(binder, address));
    });
  }
  if (socket == nullptr) return;
  if (!wanted) return thread.answer(-EAFNOSUPPORT);
  if (wanted->port == 0) wanted->port = free_port();
  replace_address(
      thread, 1,
      socket->is_stream
          ? name_for(*wanted)
          : Endpoint::ipv4(datagram_address_, wanted->port).socket_address(socket->family));
  thread.on_return([this, socket, bound = *wanted](Thread& binder) {
    if (!succeeded(binder)) return;
    socket->local = bound;
    if (socket->is_stream) {
      ports_.push_back({bound, name_for(bound)});
    } else {
      datagram_ports_.insert(bound.port);
    }
  });
}

void PrivateNetwork::connect(Thread& thread) {
  const std::string address = address_at(thread, 1);
  if (family_of(address) == AF_UNSPEC) return;  // That disconnects.
  const Route way = route(thread, address);
  if (way.error != 0) return thread.answer(-way.error);
  replace_address(thread, 1, way.address);
  Socket* const socket = socket_of(thread);
  const std::optional<Endpoint> destination = Endpoint::of_socket_address(address);
  if (socket == nullptr || !destination) return;
  const Endpoint source = socket->local.value_or(
      Endpoint{destination->is_local() ? destination->ip : Endpoint::loopback(0).ip, free_port()});
  // Before the call, since on the real clock the server may accept before the client returns.
  if (Port* const port = socket->is_stream ? port_for(*destination) : nullptr) {
    port->backlog.emplace_back(source, *destination);
  }
  thread.on_return([socket, source, destination](Thread& client) {
    if (!succeeded(client)) return;
    socket->local = source;
    socket->peer = destination;
  });
}

void PrivateNetwork::accept(Thread& thread) {
  const Socket* const listener = socket_of(thread);
  if (listener == nullptr || !listener->local) return;
  const socklen_t room = room_at(thread, 1);
  thread.replace_argument(1, 0);
  thread.on_return([this, listener, room](Thread& server) {
    if (!succeeded(server)) return;
    Socket accepted{listener->family, true, listener->local, Endpoint::loopback(first_free_port)};
    const auto port =
        std::ranges::find(ports_.rbegin(), ports_.rend(), *listener->local, &Port::endpoint);
    if (!port->backlog.empty()) {
      std::tie(accepted.peer, accepted.local) = port->backlog.front();
      port->backlog.pop_front();
    }
    sockets_[inode_of(server, server.registers().result())] = accepted;
    if (server.argument(1) != 0) {
      give_back(server, 1, accepted.peer->socket_address(accepted.family), room);
    }
  });
}

void PrivateNetwork::send_to(Thread& thread) {
  const Socket* const socket = socket_of(thread);
  // TCP ignores the address.
  const Route way =
      socket != nullptr && socket->is_stream ? Route{} : route(thread, address_at(thread, 4));
  if (way.error != 0) return thread.answer(-way.error);
  replace_address(thread, 4, way.address);
}

// Of several messages, only the first is sent. That is allowed, and the caller sends the rest
// again.
void PrivateNetwork::send_message(Thread& thread, bool is_one_of_several) {
  if (is_one_of_several && thread.int_argument(2) != 0) thread.replace_argument(2, 1);
  const Word own = thread.argument(1);
  mmsghdr copy{thread.read<msghdr>(own).value_or(msghdr{})};
  msghdr& header = copy.msg_hdr;
  if (header.msg_name == nullptr || header.msg_namelen == 0) return;
  const Socket* const socket = socket_of(thread);
  const std::string address =
      thread.read_bytes(reinterpret_cast<Word>(header.msg_name),
                        std::min<std::size_t>(header.msg_namelen, sizeof(sockaddr_storage)));
  const Route way = socket != nullptr && socket->is_stream ? Route{} : route(thread, address);
  if (way.error != 0) return thread.answer(-way.error);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): it is an address in the program.
  header.msg_name = reinterpret_cast<void*>(thread.lend(way.address));
  header.msg_namelen = static_cast<socklen_t>(way.address.size());
  const Word lent = thread.lend(Thread::bytes_of(copy));
  thread.replace_argument(1, lent);
  if (!is_one_of_several) return;
  thread.on_return([own, lent](Thread& sender) {
    const unsigned sent = sender.read<mmsghdr>(lent).value_or(mmsghdr{}).msg_len;
    sender.write(own + offsetof(mmsghdr, msg_len), sent);
  });
}

void PrivateNetwork::tell_name(Thread& thread, std::optional<Endpoint> Socket::* which) {
  const Socket* const socket = socket_of(thread);
  if (socket == nullptr) return;
  if (which == &Socket::peer && !socket->peer) return thread.answer(-ENOTCONN);
  if (!socket->is_stream && !(socket->*which)) return;
  give_back(thread, 1, (socket->*which).value_or(Endpoint{}).socket_address(socket->family),
            room_at(thread, 1));
  thread.answer(0);
}

void PrivateNetwork::set_option(Thread& thread) {
  const int level = thread.int_argument(1);
  const int option = thread.int_argument(2);
  if (level == SOL_SOCKET && (option == SO_RCVTIMEO || option == SO_SNDTIMEO)) {
    const timeval limit = thread.read<timeval>(thread.argument(3)).value_or(timeval{});
    has_socket_timeouts_ = has_socket_timeouts_ || limit.tv_sec != 0 || limit.tv_usec != 0;
  }
  if (level == SOL_SOCKET && option != SO_REUSEPORT) return;
  const Socket* const socket = socket_of(thread);
  if (socket == nullptr) return;
  if (socket->is_stream || (level == IPPROTO_IPV6 && option == IPV6_V6ONLY)) thread.answer(0);
}

void PrivateNetwork::get_option(Thread& thread) {
  const int level = thread.int_argument(1);
  const int option = thread.int_argument(2);
  if (level == SOL_SOCKET && option != SO_DOMAIN && option != SO_PROTOCOL) return;
  const Socket* const socket = socket_of(thread);
  if (socket == nullptr || !socket->is_stream) return;
  const int value = level != SOL_SOCKET ? 0 : option == SO_DOMAIN ? socket->family : IPPROTO_TCP;
  give_back(thread, 3, Thread::bytes_of(value), room_at(thread, 3));
  thread.answer(0);
}

}  // namespace stalemate::program
