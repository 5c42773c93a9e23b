#pragma once

#include <cstdint>

namespace stalemate {

/// Where a process listens. It stays the same across restarts.
enum class Address : std::uint32_t { nobody = 0xffffffff };

/// One end of a stream.
enum class StreamId : std::uint32_t {};

/// Numbers the events of a run from 1. An event is one message delivered or one timer fired.
using EventNumber = std::uint64_t;

/// Numbers the tasks of one incarnation of a process from 1.
using TaskNumber = std::uint32_t;

/// A slot and the generation of its occupant. Queues hold these and never coroutine handles or
/// pointers, so waking something that has since been cancelled does nothing.
template <class Tag>
struct Ticket {
  std::uint32_t slot = 0;
  std::uint32_t generation = 0;

  explicit operator bool() const { return generation != 0; }
  bool operator==(const Ticket&) const = default;
};

using Token = Ticket<struct WaitTag>;
using TimerId = Ticket<struct TimerTag>;

/// On whose behalf work is done. Calls made while serving a request pass it on, so a store knows
/// its real writer however many servers stand in between.
struct Origin {
  Address process = Address::nobody;
  EventNumber request = 0;  ///< The delivery of that process's request; 0 for a process's own work.
};

}  // namespace stalemate
