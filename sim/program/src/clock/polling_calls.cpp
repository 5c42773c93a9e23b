// Each of these calls is tried in the kernel, which gives up at once if nothing is ready. The
// kernel never gets to wait, so its timeout means nothing, and we end the call at the simulated
// deadline.
#include <sys/syscall.h>

#include "clock/timed_calls.hpp"

namespace stalemate::program {
namespace {

using EndWait = std::function<void(Thread&, bool)>;
/// Nothing if the call does not wait, or is refused anyway.
using Deadline = std::optional<ProgramTime>;

Deadline deadline_in(const SharedClock& clock, int milliseconds) {
  if (milliseconds == 0) return std::nullopt;
  return milliseconds < 0 ? never : clock.now() + std::chrono::milliseconds(milliseconds);
}

/// `Time` is timespec or timeval.
template <class Time>
Deadline deadline_at(const SharedClock& clock, const Thread& thread, int argument) {
  if (thread.argument(argument) == 0) return never;
  const std::optional<Time> given = thread.read<Time>(thread.argument(argument));
  if (!given) return std::nullopt;
  timespec delay{};
  if constexpr (std::is_same_v<Time, timeval>) {
    delay = to_timespec(*given);
  } else {
    delay = *given;
  }
  if (!is_valid(delay) || (delay.tv_sec == 0 && delay.tv_nsec == 0)) return std::nullopt;
  return clock.after(delay);
}

/// The kernel writes back how much of the timeout is left, by the real clock.
template <class Time>
void report_time_left(const SharedClock& clock, Thread& thread, int argument,
                      ProgramTime deadline) {
  if (deadline == never) return;
  thread.on_return([&clock, argument, deadline](Thread& returned) {
    // A try that begins with no time left would not wait, and so not count as interrupted.
    const ProgramTime left = std::max<ProgramTime>(deadline - clock.now(), 1us);
    if constexpr (std::is_same_v<Time, timeval>) {
      returned.write(returned.argument(argument), to_timeval(left));
    } else {
      returned.write(returned.argument(argument), to_timespec(left));
    }
  });
}

void nothing_is_ready(Thread& thread, bool /*timed_out*/) {
  thread.answer(0);
}

void no_set_is_ready(Thread& thread, bool /*timed_out*/) {
  const std::string empty_set((std::max<long>(thread.int_argument(0), 0) + 63) / 64 * 8, '\0');
  for (const int set : {1, 2, 3}) thread.write_bytes(thread.argument(set), empty_set);
  thread.answer(0);
}

/// Lets us see that nothing is ready without troubling the thread. Some containers refuse it.
Descriptor copy_of_epoll(const Thread& thread) {
  std::optional<Descriptor>& process = thread.process().descriptor;
  if (!process) {
    process.emplace(static_cast<int>(::syscall(SYS_pidfd_open, thread.process().id, 0)));
  }
  return Descriptor(
      static_cast<int>(::syscall(SYS_pidfd_getfd, **process, thread.int_argument(0), 0)));
}

template <class Time>
Tracer::Handler with_timeout_at(Scheduler& scheduler, SharedClock& clock, int argument,
                                EndWait end) {
  return [&scheduler, &clock, argument, end](Thread& thread) {
    const Deadline deadline = deadline_at<Time>(clock, thread, argument);
    if (!deadline) return;
    const ProgramTime kept = scheduler.try_call(thread, {.deadline = *deadline, .end = end});
    report_time_left<Time>(clock, thread, argument, kept);
  };
}

}  // namespace

void take_polling_calls(Tracer& tracer, Scheduler& scheduler, SharedClock& clock) {
  const auto wait_on_epoll = [&scheduler](Thread& thread, Deadline deadline) {
    if (!deadline || scheduler.is_parked(thread)) return;
    scheduler.try_call(
        thread, {.deadline = *deadline, .end = nothing_is_ready, .watched = copy_of_epoll(thread)});
  };
  for (const char* const call : {"epoll_wait", "epoll_pwait"}) {
    tracer.on_call(
        call,
        [&clock, wait_on_epoll](Thread& thread) {
          wait_on_epoll(thread, deadline_in(clock, thread.int_argument(3)));
        },
        IfArgument{3});
  }
  tracer.on_call("epoll_pwait2", [&clock, wait_on_epoll](Thread& thread) {
    wait_on_epoll(thread, deadline_at<timespec>(clock, thread, 3));
  });
  tracer.on_call(
      "poll",
      [&](Thread& thread) {
        const Deadline deadline = deadline_in(clock, thread.int_argument(2));
        if (deadline) scheduler.try_call(thread, {.deadline = *deadline, .end = nothing_is_ready});
      },
      IfArgument{2});
  tracer.on_call("ppoll", with_timeout_at<timespec>(scheduler, clock, 2, nothing_is_ready));
  tracer.on_call("select", with_timeout_at<timeval>(scheduler, clock, 4, no_set_is_ready));
  tracer.on_call("pselect6", with_timeout_at<timespec>(scheduler, clock, 4, no_set_is_ready));
  tracer.on_call("rt_sigtimedwait", [&](Thread& thread) {
    const Deadline deadline = deadline_at<timespec>(clock, thread, 2);
    const auto end = [](Thread& waiter, bool /*timed_out*/) { waiter.answer(-EAGAIN); };
    if (deadline) scheduler.try_call(thread, {.deadline = *deadline, .end = end});
  });
  // These have no timeout. Taking them spares us the wait before we notice that they block.
  for (const char* const call : {"wait4", "waitid", "pause", "rt_sigsuspend"}) {
    tracer.on_call(call, [&](Thread& thread) { scheduler.try_call(thread, {}); });
  }
}

}  // namespace stalemate::program
