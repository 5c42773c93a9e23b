#pragma once

#include <array>
#include <chrono>
#include <list>
#include <string>
#include <vector>

#include <poll.h>

#include "stalemate/program/endpoint.hpp"
#include "system/descriptor.hpp"

namespace stalemate::program {

/// Carries the connections that `--allow-connect` permits between the private network and the real
/// one.
class Relay {
 public:
  /// Connects to the real endpoint. The next client of `entrance` is then joined to it. Returns an
  /// errno, or zero.
  int open(const Endpoint& endpoint, Descriptor entrance);

  /// Moves what it can without waiting. Returns whether anything moved.
  bool pump();
  void watch(std::vector<pollfd>& inputs) const;

  /// The outside is on the real clock, so the simulated one must not run away from it. This waits
  /// while an answer is due, or more of one may follow. Returns whether anything moved.
  bool await_outside();

 private:
  struct Link {
    Descriptor entrance;
    /// The program's side, and the outside.
    std::array<Descriptor, 2> sides;
    /// What has been read from each side, and whether that was all.
    std::array<std::string, 2> unsent;
    std::array<bool, 2> has_ended{};
  };

  bool carry(Link& link, std::size_t from);

  std::list<Link> links_;
  std::chrono::steady_clock::time_point expects_until_;
};

}  // namespace stalemate::program
