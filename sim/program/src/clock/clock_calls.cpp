#include <sys/resource.h>
#include <sys/time.h>
#include <sys/times.h>

#include "clock/timed_calls.hpp"

namespace stalemate::program {
namespace {

/// A thread that yields sleeps this long, or a loop that yields until a timer fires would never
/// end.
constexpr Duration yield_time = 20us;

void take_readings(Tracer& tracer, SharedClock& clock) {
  tracer.on_call("clock_gettime", [&](Thread& thread) {
    const timespec time = to_timespec(clock.read(thread.int_argument(0)));
    thread.answer(thread.write(thread.argument(1), time) ? 0 : -EFAULT);
  });
  tracer.on_call("gettimeofday", [&](Thread& thread) {
    thread.write(thread.argument(0), to_timeval(clock.read(CLOCK_REALTIME)));
    thread.answer(0);
  });
  tracer.on_call("time", [&](Thread& thread) {
    const long seconds = clock.read(CLOCK_REALTIME) / 1s;
    thread.write(thread.argument(0), seconds);
    thread.answer(seconds);
  });
  tracer.on_call("getrusage", [](Thread& thread) {
    thread.answer(thread.write(thread.argument(1), rusage{}) ? 0 : -EFAULT);
  });
  tracer.on_call("times", [&](Thread& thread) {
    thread.write(thread.argument(0), tms{});
    thread.answer(clock.read(CLOCK_MONOTONIC) / 10ms);
  });
}

/// `left` is where the program wants the time that remains after a signal.
void sleep_until(Scheduler& scheduler, SharedClock& clock, Thread& thread, ProgramTime deadline,
                 Word left) {
  const auto end = [&clock, deadline, left](Thread& sleeper, bool timed_out) {
    if (!timed_out && left != 0) sleeper.write(left, to_timespec(deadline - clock.now()));
    sleeper.answer(timed_out ? 0 : -EINTR);
  };
  scheduler.park(thread, {.deadline = deadline, .end = end});
}

void take_sleeps(Tracer& tracer, Scheduler& scheduler, SharedClock& clock) {
  // The kernel refuses a bad time itself, and at once.
  tracer.on_call("nanosleep", [&](Thread& thread) {
    const auto delay = thread.read<timespec>(thread.argument(0));
    if (!delay || !is_valid(*delay)) return;
    scheduler.go_monitors().on_sleep(thread, *delay);
    sleep_until(scheduler, clock, thread, clock.after(*delay), thread.argument(1));
  });
  tracer.on_call("clock_nanosleep", [&](Thread& thread) {
    const auto time = thread.read<timespec>(thread.argument(2));
    if (!time || !is_valid(*time)) return;
    if ((thread.int_argument(1) & TIMER_ABSTIME) != 0) {
      sleep_until(scheduler, clock, thread, clock.when(thread.int_argument(0), *time), 0);
    } else {
      sleep_until(scheduler, clock, thread, clock.after(*time), thread.argument(3));
    }
  });
  tracer.on_call("sched_yield", [&](Thread& thread) {
    scheduler.park(thread, {.deadline = clock.now() + yield_time,
                            .end = [](Thread& yielder, bool /*timed_out*/) { yielder.answer(0); }});
  });
}

void take_alarms(Tracer& tracer, Scheduler& scheduler, SharedClock& clock) {
  const auto time_left = [&clock](const Scheduler::Alarm& alarm) {
    return alarm.time == never ? 0ns : alarm.time - clock.now();
  };
  const auto as_itimerval = [time_left](const Scheduler::Alarm& alarm) {
    return itimerval{to_timeval(alarm.interval), to_timeval(time_left(alarm))};
  };
  tracer.on_call("alarm", [&, time_left](Thread& thread) {
    Scheduler::Alarm& alarm = scheduler.alarm_of(thread.process());
    const std::chrono::seconds delay(static_cast<unsigned>(thread.argument(0)));
    thread.answer(std::chrono::ceil<std::chrono::seconds>(time_left(alarm)).count());
    alarm = {delay > 0s ? clock.now() + delay : never};
  });
  // The other timers count processor time, of which a program on this clock uses none.
  tracer.on_call("setitimer", [&, as_itimerval](Thread& thread) {
    thread.answer(0);
    if (thread.int_argument(0) != ITIMER_REAL) return;
    Scheduler::Alarm& alarm = scheduler.alarm_of(thread.process());
    const itimerval wanted = thread.read<itimerval>(thread.argument(1)).value_or(itimerval{});
    thread.write(thread.argument(2), as_itimerval(alarm));
    alarm.time = timerisset(&wanted.it_value) ? clock.after(to_timespec(wanted.it_value)) : never;
    alarm.interval = clock.after(to_timespec(wanted.it_interval)) - clock.now();
  });
  tracer.on_call("getitimer", [&, as_itimerval](Thread& thread) {
    if (thread.int_argument(0) != ITIMER_REAL) return;
    thread.write(thread.argument(1), as_itimerval(scheduler.alarm_of(thread.process())));
    thread.answer(0);
  });
  for (const char* const call : {"timerfd_settime", "timer_settime"}) {
    tracer.on_call(call, [&scheduler, call](Thread& /*thread*/) {
      scheduler.note_escape(std::string("it called ") + call +
                            ", whose timer runs on the real clock");
    });
  }
}

}  // namespace

void take_clock_calls(Tracer& tracer, Scheduler& scheduler, SharedClock& clock) {
  take_readings(tracer, clock);
  take_sleeps(tracer, scheduler, clock);
  take_alarms(tracer, scheduler, clock);
}

}  // namespace stalemate::program
