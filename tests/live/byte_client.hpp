#pragma once

#include <array>
#include <string>

#include <arpa/inet.h>
#include <gtest/gtest.h>
#include <sys/socket.h>
#include <unistd.h>

#include "stalemate/live/real_runtime.hpp"

namespace stalemate::test {

/// A client of a server on 127.0.0.1. It runs the server's runtime whenever it has to wait.
class ByteClient {
 public:
  ByteClient(live::RealRuntime& runtime, std::uint16_t port) : runtime_(runtime) {
    const sockaddr_in server{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
    EXPECT_EQ(::connect(socket_, reinterpret_cast<const sockaddr*>(&server), sizeof server), 0);
  }
  ByteClient(const ByteClient&) = delete;
  ByteClient& operator=(const ByteClient&) = delete;
  ~ByteClient() { ::close(socket_); }

  ByteClient& send(std::string_view bytes) {
    while (!bytes.empty()) {
      const ssize_t sent = ::send(socket_, bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
      if (sent < 0 && errno != EAGAIN) break;
      if (sent > 0) bytes.remove_prefix(sent);
      runtime_.run(0s);
    }
    return *this;
  }

  /// All that comes until it ends with `last`, or the server closes.
  std::string read_to(std::string_view last = "<closed>") {
    std::string text;
    for (int round = 0; round < 30'000 && !text.ends_with(last); ++round) {
      std::array<char, 4096> bytes{};
      const ssize_t size = ::recv(socket_, bytes.data(), bytes.size(), MSG_DONTWAIT);
      if (size == 0 || (size < 0 && errno != EAGAIN)) return text + "<closed>";
      if (size > 0) text.append(bytes.data(), size);
      if (size < 0) runtime_.run(1ms);
    }
    return text;
  }

 private:
  live::RealRuntime& runtime_;
  int socket_ = ::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
};

}  // namespace stalemate::test
