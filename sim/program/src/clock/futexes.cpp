#include "clock/futexes.hpp"

#include <array>
#include <climits>

#include <linux/futex.h>

namespace stalemate::program {
namespace {

// The arguments of the call.
constexpr int futex_word = 0;
constexpr int futex_operation = 1;
constexpr int futex_value = 2;
constexpr int futex_timeout = 3;
constexpr int futex_second_word = 4;
constexpr int futex_third_value = 5;

bool is_shared(const Thread& thread) {
  return (thread.int_argument(futex_operation) & FUTEX_PRIVATE_FLAG) == 0;
}

}  // namespace

Futexes::Futexes(Tracer& tracer, Scheduler& scheduler, SharedClock& clock)
    : scheduler_(scheduler), clock_(clock) {
  tracer.on_call("futex", [this](Thread& thread) { handle(thread); });
}

void Futexes::on_death(const Thread& thread) {
  std::erase_if(waiters_, [&](const Waiter& waiter) {
    if (waiter.thread == &thread || !waiter.thread->is_stopped()) return true;
    if (!waiter.is_shared || !waiter.sees_change()) return false;
    scheduler_.wake(*waiter.thread, 0);
    return true;
  });
}

void Futexes::handle(Thread& thread) {
  const int operation = thread.int_argument(futex_operation);
  const int command = operation & FUTEX_CMD_MASK;
  const std::uint32_t bits = command == FUTEX_WAIT_BITSET || command == FUTEX_WAKE_BITSET
                                 ? thread.int_argument(futex_third_value)
                                 : FUTEX_BITSET_MATCH_ANY;
  const Word address = thread.argument(futex_word);
  switch (command) {
    case FUTEX_WAIT:
    case FUTEX_WAIT_BITSET: {
      if (thread.argument(futex_timeout) == 0) return wait(thread, never, bits);
      const auto timeout = thread.read<timespec>(thread.argument(futex_timeout));
      if (!timeout || !is_valid(*timeout)) return thread.answer(timeout ? -EINVAL : -EFAULT);
      const int clock = (operation & FUTEX_CLOCK_REALTIME) != 0 ? CLOCK_REALTIME : CLOCK_MONOTONIC;
      return wait(thread,
                  command == FUTEX_WAIT ? clock_.after(*timeout) : clock_.when(clock, *timeout),
                  bits);
    }
    case FUTEX_WAKE:
    case FUTEX_WAKE_BITSET:
      return thread.answer(wake(thread, address, thread.int_argument(futex_value), bits));
    case FUTEX_CMP_REQUEUE:
      if (thread.read<int>(address) != thread.int_argument(futex_third_value)) {
        return thread.answer(-EAGAIN);
      }
      [[fallthrough]];
    case FUTEX_REQUEUE:
      return thread.answer(wake(thread, address, INT_MAX, bits));
    case FUTEX_WAKE_OP:
      return wake_after_operation(thread);
    default:
      // Those that lend priorities. C libraries ask, and do without.
      return thread.answer(-ENOSYS);
  }
}

void Futexes::wait(Thread& thread, ProgramTime deadline, std::uint32_t bits) {
  const Waiter waiter{&thread, thread.argument(futex_word),
                      static_cast<std::uint32_t>(thread.argument(futex_value)), bits,
                      is_shared(thread)};
  if (waiter.sees_change()) return thread.answer(-EAGAIN);
  waiters_.push_back(waiter);
  scheduler_.go_monitors().on_futex_wait(thread);
  const auto end = [this](Thread& ending, bool timed_out) {
    std::erase_if(waiters_, [&](const Waiter& one) { return one.thread == &ending; });
    ending.answer(timed_out ? -ETIMEDOUT : -EINTR);
  };
  scheduler_.park(thread, {.deadline = deadline, .end = end});
}

long Futexes::wake(const Thread& waker, Word address, long most, std::uint32_t bits) {
  long woken = 0;
  std::erase_if(waiters_, [&](const Waiter& waiter) {
    if (&waiter.thread->process() == &waker.process()) {
      if (waiter.address != address || (waiter.bits & bits) == 0 || woken >= most) return false;
      ++woken;
    } else if (!waiter.is_shared || !is_shared(waker) ||
               (waiter.address != address && !waiter.sees_change())) {
      return false;
    }
    scheduler_.wake(*waiter.thread, 0);
    return true;
  });
  return woken;
}

void Futexes::wake_after_operation(Thread& thread) {
  const Word second = thread.argument(futex_second_word);
  const std::optional<std::uint32_t> old = thread.read<std::uint32_t>(second);
  if (!old) return thread.answer(-EFAULT);
  const auto encoded = static_cast<std::uint32_t>(thread.argument(futex_third_value));
  // The operand is twelve bits with a sign.
  std::uint32_t operand = static_cast<std::int32_t>(encoded << 8U) >> 20;
  if ((encoded >> 28U & FUTEX_OP_OPARG_SHIFT) != 0) operand = 1U << (operand % 32);
  const std::array results{operand, *old + operand, *old | operand, *old & ~operand,
                           *old ^ operand};
  const std::size_t which = encoded >> 28U & ~FUTEX_OP_OPARG_SHIFT;
  if (which >= results.size()) return thread.answer(-ENOSYS);
  thread.write(second, results[which]);
  const long woken = wake(thread, thread.argument(futex_word), thread.int_argument(futex_value),
                          FUTEX_BITSET_MATCH_ANY);
  thread.answer(woken + wake(thread, second, INT_MAX, FUTEX_BITSET_MATCH_ANY));
}

}  // namespace stalemate::program
