#pragma once

#include <list>
#include <map>

#include "clock/shared_clock.hpp"
#include "tracing/thread.hpp"

namespace stalemate::program {

/// Knows the monitor thread of each Go process, and whether it could have anything to do.
///
/// That thread takes the processor from a goroutine that runs or blocks for long. It wakes with
/// each timer and each message, naps, finds the others asleep, and goes back to sleep. Those would
/// be more than half of all stops. So its nap lasts for as long as the rest of its runtime is idle.
class GoMonitors {
 public:
  /// The runtime's own limit is a minute. The monitor also starts the periodic garbage collection.
  static constexpr Duration longest_nap = 30s;

  /// Each of these takes a thread that is about to wait.
  void on_sleep(const Thread& thread, const timespec& delay);
  void on_futex_wait(const Thread& thread);
  void on_death(const Thread& thread) { futex_sites_.erase(thread.id()); }

  /// Whether it is a monitor that waits in a nap.
  bool is_napping(const Thread& thread) const;
  /// Call it while all threads wait. It holds if they all wait as idle threads of Go's runtime do.
  /// One that waits on behalf of a goroutine, or in C code, may be holding a processor.
  bool has_nothing_to_do(const Thread& monitor, const std::list<Thread>& threads) const;

 private:
  /// By the ID of a monitor: where the runtime makes its futex calls, or zero until that is known.
  std::map<pid_t, Word> futex_sites_;
};

}  // namespace stalemate::program
