#pragma once

#include <cstdint>

namespace stalemate::program {

/// The memory that holds the simulated clock. We share it with every process of a program. Only one
/// thread runs at a time, so it needs no lock.
struct ClockPage {
  /// Where each process has it. The vDSO follows on the next page.
  static constexpr std::uintptr_t address = 0x7e00'0000'0000;
  static constexpr std::uintptr_t size = 4096;
  /// Each look at the clock takes this long, so that a loop which waits for it ends.
  static constexpr std::int64_t tick_ns = 100;

  /// CLOCK_REALTIME, CLOCK_REALTIME_COARSE, CLOCK_REALTIME_ALARM and CLOCK_TAI.
  static constexpr bool is_wall_clock(int clock) {
    return clock == 0 || clock == 5 || clock == 8 || clock == 11;
  }

  /// Every other clock, such as one of processor time, reads as the monotonic one.
  [[gnu::always_inline]] std::int64_t read_ns(int clock) {
    monotonic_ns += tick_ns;
    if (!is_wall_clock(clock)) return monotonic_ns;
    ++wall_clock_reads;
    return monotonic_ns + wall_offset_ns;
  }

  std::int64_t monotonic_ns;
  std::int64_t wall_offset_ns;
  std::uint64_t wall_clock_reads;
  /// By the running thread, since it last stopped.
  std::uint64_t reads_in_a_row;
};

}  // namespace stalemate::program
