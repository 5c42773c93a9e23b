#pragma once

#include <chrono>

#include "clock_page.hpp"
#include "stalemate/runtime/time.hpp"
#include "system/descriptor.hpp"
#include "tracing/thread.hpp"

namespace stalemate::program {

/// A reading of a program's monotonic clock.
using ProgramTime = std::chrono::nanoseconds;
inline constexpr ProgramTime never = ProgramTime::max();

/// The clock as programs read it. It stands still, except that each reading takes a tick. So it may
/// be a little ahead of the simulation's.
class SharedClock {
 public:
  SharedClock();
  SharedClock(const SharedClock&) = delete;
  SharedClock& operator=(const SharedClock&) = delete;
  ~SharedClock();

  /// At an exec: makes the new program read this clock. Throws TracingRefused.
  void install(const Thread& thread) const;

  ProgramTime now() const { return ProgramTime(page_->monotonic_ns); }
  /// As a program would read the clock with that ID.
  std::chrono::nanoseconds read(int clock) { return ProgramTime(page_->read_ns(clock)); }
  std::uint64_t wall_clock_reads() const { return page_->wall_clock_reads; }
  /// A thread has stopped for us. That takes a tick too.
  void note_stop() {
    page_->reads_in_a_row = 0;
    page_->monotonic_ns += ClockPage::tick_ns;
  }
  void advance_to(ProgramTime time);
  /// Catches up with the simulation, in which it is `wall` on the program's machine.
  void set(Instant now, WallTime wall);

  /// These give `never` for what lies too far ahead.
  ProgramTime after(const timespec& delay) const;
  ProgramTime when(int clock, const timespec& reading) const;

  /// The first moment of the simulation that is no earlier.
  static Instant to_instant(ProgramTime time);
  static ProgramTime from_instant(Instant time);

 private:
  Descriptor memory_;
  ClockPage* page_;
};

timespec to_timespec(std::chrono::nanoseconds time);
timeval to_timeval(std::chrono::nanoseconds time);
timespec to_timespec(const timeval& time);
/// Whether the kernel would take it as a timeout.
bool is_valid(const timespec& time);

/// The address of a value in the auxiliary vector of a thread that has just made an exec.
Word find_auxiliary_value(const Thread& thread, Word type);

}  // namespace stalemate::program
