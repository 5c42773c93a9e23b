#include "clock/go_monitor.hpp"

#include <sys/syscall.h>

namespace stalemate::program {
namespace {

/// How long a monitor's first naps are.
constexpr long first_nap_ns = 20'000;

bool is_poller(const Thread& thread) {
  constexpr int events_asked_for = 128;
  return thread.registers().call() == SYS_epoll_pwait &&
         thread.int_argument(2) == events_asked_for && thread.argument(4) == 0;
}

}  // namespace

void GoMonitors::on_sleep(const Thread& thread, const timespec& delay) {
  if (delay.tv_sec == 0 && delay.tv_nsec == first_nap_ns) futex_sites_.try_emplace(thread.id());
}

void GoMonitors::on_futex_wait(const Thread& thread) {
  if (const auto monitor = futex_sites_.find(thread.id()); monitor != futex_sites_.end())
    monitor->second = thread.registers().instruction_pointer();
}

bool GoMonitors::is_napping(const Thread& thread) const {
  return thread.registers().call() == SYS_nanosleep && futex_sites_.contains(thread.id());
}

bool GoMonitors::has_nothing_to_do(const Thread& monitor, const std::list<Thread>& threads) const {
  int pollers = 0;
  for (const Thread& other : threads) {
    if (&other == &monitor || &other.process() != &monitor.process()) continue;
    const Registers& registers = other.registers();
    if (is_poller(other)) {
      ++pollers;
    } else if (registers.call() != SYS_futex ||
               registers.instruction_pointer() != futex_sites_.at(monitor.id())) {
      return false;
    }
  }
  return pollers == 1;
}

}  // namespace stalemate::program
