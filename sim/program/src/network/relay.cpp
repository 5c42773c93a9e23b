#include "network/relay.hpp"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include "stalemate/runtime/time.hpp"

namespace stalemate::program {
namespace {

constexpr timeval longest_connect{.tv_sec = 5};
constexpr Duration longest_answer = 2s;
constexpr Duration longest_gap_in_answer = 20ms;
constexpr std::size_t program_side = 0;
constexpr std::size_t outside = 1;

}  // namespace

int Relay::open(const Endpoint& endpoint, Descriptor entrance) {
  const int family = endpoint.is_ipv4() ? AF_INET : AF_INET6;
  Descriptor socket(::socket(family, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const int on = 1;
  ::setsockopt(*socket, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  ::setsockopt(*socket, SOL_SOCKET, SO_SNDTIMEO, &longest_connect, sizeof longest_connect);
  const std::string address = endpoint.socket_address(family);
  if (::connect(*socket, reinterpret_cast<const sockaddr*>(address.data()),
                static_cast<socklen_t>(address.size())) < 0) {
    return errno == EINPROGRESS ? ETIMEDOUT : errno;
  }
  links_.push_back({std::move(entrance), {Descriptor(), std::move(socket)}});
  // Some servers speak first.
  expects_until_ =
      std::max(expects_until_, std::chrono::steady_clock::now() + longest_gap_in_answer);
  return 0;
}

bool Relay::pump() {
  bool moved = false;
  std::erase_if(links_, [&](Link& link) {
    if (link.entrance) {
      link.sides[program_side] =
          Descriptor(::accept4(*link.entrance, nullptr, nullptr, SOCK_CLOEXEC));
      if (!link.sides[program_side]) return false;
      link.entrance = {};
    }
    for (const std::size_t from : {program_side, outside}) moved = carry(link, from) || moved;
    return link.has_ended[program_side] && link.has_ended[outside];
  });
  return moved;
}

bool Relay::carry(Link& link, std::size_t from) {
  std::string& unsent = link.unsent[from];
  const int to = *link.sides[1 - from];
  if (link.has_ended[from]) return false;
  if (unsent.empty()) {
    std::array<char, 64 << 10> bytes;
    const ssize_t size = ::recv(*link.sides[from], bytes.data(), bytes.size(), MSG_DONTWAIT);
    if (size < 0 && errno == EAGAIN) return false;
    if (size <= 0) {
      link.has_ended[from] = true;
      ::shutdown(to, SHUT_WR);
      if (from == outside) expects_until_ = {};
      return true;
    }
    unsent.assign(bytes.data(), size);
    expects_until_ = std::chrono::steady_clock::now() +
                     (from == program_side ? longest_answer : longest_gap_in_answer);
  }
  const ssize_t sent = ::send(to, unsent.data(), unsent.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
  if (sent < 0 && errno == EAGAIN) return false;
  if (sent < 0) link.has_ended = {true, true};
  unsent.erase(0, std::max<ssize_t>(sent, 0));
  return true;
}

void Relay::watch(std::vector<pollfd>& inputs) const {
  for (const Link& link : links_) {
    if (link.entrance) {
      inputs.push_back({*link.entrance, POLLIN});
      continue;
    }
    for (const std::size_t from : {program_side, outside}) {
      if (link.has_ended[from]) continue;
      inputs.push_back(link.unsent[from].empty() ? pollfd{*link.sides[from], POLLIN}
                                                 : pollfd{*link.sides[1 - from], POLLOUT});
    }
  }
}

bool Relay::await_outside() {
  while (!links_.empty()) {
    if (pump()) return true;
    const auto left = expects_until_ - std::chrono::steady_clock::now();
    if (left <= 0s) break;
    std::vector<pollfd> inputs;
    watch(inputs);
    ::poll(inputs.data(), inputs.size(), static_cast<int>(left / 1ms) + 1);
  }
  return false;
}

}  // namespace stalemate::program
