// The only code of ours that runs inside a program. It stands in for the kernel's vDSO, through
// which every C library and Go read the time. It is freestanding, and has no data and no
// relocations.
#include <sys/syscall.h>

#include "clock_page.hpp"

namespace {

using stalemate::program::ClockPage;

constexpr std::int64_t ns_per_second = 1'000'000'000;
constexpr int wall_clock = 0;

/// A timespec or a timeval.
struct Time {
  std::int64_t seconds;
  std::int64_t fraction;
};

/// A thread that reads the clock this often with no system call may be spinning, until another
/// thread or a timer has had its turn. Go's scheduler does so. Unlike a timeout, a count is
/// repeatable.
constexpr std::uint64_t most_reads_in_a_row = 200;

void yield() {
#if defined(__x86_64__)
  long call = SYS_sched_yield;
  asm volatile("syscall" : "+a"(call) : : "rcx", "r11", "memory");
#endif
}

std::int64_t read_ns(int clock) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  ClockPage& page = *reinterpret_cast<ClockPage*>(ClockPage::address);
  if (++page.reads_in_a_row > most_reads_in_a_row) yield();
  return page.read_ns(clock);
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the names are the kernel's.
extern "C" {

int __vdso_clock_gettime(int clock, Time* time) {
  const std::int64_t ns = read_ns(clock);
  *time = {ns / ns_per_second, ns % ns_per_second};
  return 0;
}

int __vdso_gettimeofday(Time* time, std::int64_t* zone) {
  const std::int64_t ns = read_ns(wall_clock);
  if (time != nullptr) *time = {ns / ns_per_second, ns % ns_per_second / 1000};
  if (zone != nullptr) *zone = 0;
  return 0;
}

std::int64_t __vdso_time(std::int64_t* copy) {
  const std::int64_t seconds = read_ns(wall_clock) / ns_per_second;
  if (copy != nullptr) *copy = seconds;
  return seconds;
}

int __vdso_getcpu(unsigned* processor, unsigned* node) {
  if (processor != nullptr) *processor = 0;
  if (node != nullptr) *node = 0;
  return 0;
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming)
