#pragma once

#include <cstdint>

#include <sys/types.h>

namespace stalemate::program {

/// What the kernel says of a thread in /proc.
struct ThreadStatus {
  static ThreadStatus of(pid_t thread);

  bool is_asleep() const { return state == 'S'; }
  bool is_dead() const { return state == 'Z' || state == 'X'; }
  /// For a thread that we have stopped. Only SIGKILL takes it out of that stop.
  bool is_being_killed() const;
  bool handles(int signal) const;
  /// Whether a signal waits that the thread would handle, or die of.
  bool has_signal_to_take() const;

  char state = 'X';
  pid_t process = 0;
  // Sets of signals.
  std::uint64_t pending = 0;
  std::uint64_t blocked = 0;
  std::uint64_t ignored = 0;
  std::uint64_t caught = 0;
};

}  // namespace stalemate::program
