#pragma once

#include <vector>

#include "clock/scheduler.hpp"

namespace stalemate::program {

/// Takes every futex call, and keeps the queues that the kernel would. A waiter must put up with
/// being woken for no reason, so where it is hard to tell whom a call wakes, this wakes more.
class Futexes {
 public:
  Futexes(Tracer& tracer, Scheduler& scheduler, SharedClock& clock);

  /// As a thread ends, the kernel changes the words that its joiners and its locks' waiters wait
  /// on.
  void on_death(const Thread& thread);

 private:
  struct Waiter {
    Thread* thread;
    Word address;
    std::uint32_t expected;
    std::uint32_t bits;
    /// Another process may know the same word by another address.
    bool is_shared;

    bool sees_change() const { return thread->read<std::uint32_t>(address) != expected; }
  };

  void handle(Thread& thread);
  void wait(Thread& thread, ProgramTime deadline, std::uint32_t bits);
  long wake(const Thread& waker, Word address, long most, std::uint32_t bits);
  void wake_after_operation(Thread& thread);

  Scheduler& scheduler_;
  SharedClock& clock_;
  /// The longest waiting first.
  std::vector<Waiter> waiters_;
};

}  // namespace stalemate::program
