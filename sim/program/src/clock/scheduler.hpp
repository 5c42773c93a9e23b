#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>

#include "clock/go_monitor.hpp"
#include "clock/shared_clock.hpp"
#include "clock/spin_detector.hpp"
#include "stalemate/sim/random.hpp"
#include "tracing/tracer.hpp"

namespace stalemate::program {

/// Why a thread does not run.
struct ThreadWait {
  enum class Kind : std::uint8_t {
    /// We end it: at its deadline, or by wake().
    timer_or_futex,
    /// Only the kernel knows whether the call can end, so it is tried again when anything has
    /// happened.
    kernel,
    /// For the exec or the end of a child that shares its memory.
    child,
    /// It has ended, before the other threads of its process.
    nothing,
  };

  Kind kind = Kind::timer_or_futex;
  ProgramTime deadline = never;
  /// Answers the call, at the deadline or for a signal.
  std::function<void(Thread&, bool timed_out)> end;
  /// For Kind::kernel, if we have it: our copy of the one descriptor that the call waits for.
  Descriptor watched;
  pid_t child = 0;
  /// The value of Scheduler::progress_ when the call was last tried.
  std::uint64_t tried_at = 0;
  /// For the nap of a Go monitor, once it has been drawn out: when it ends at the latest.
  std::optional<ProgramTime> longest_nap_ends;
};

/// Runs the threads of traced programs one at a time, in an order that a seed decides, and keeps
/// those that wait. Simulated time passes only while all of them wait.
class Scheduler final : public Tracer::Observer {
 public:
  Scheduler(Tracer& tracer, SharedClock& clock, sim::Random random);

  /// Runs threads until all of them wait, and then returns true. Returns false once they have taken
  /// the clock well past `now`.
  /// Throws sim::Inconclusive for a program that never waits.
  bool run(ProgramTime now);
  /// The world outside has written to one of the program's descriptors, or read from one.
  void note_input() { ++progress_; }
  /// When a thread will next be able to run, if nothing comes from outside.
  ProgramTime next_deadline() const;
  /// The ways in which the program has left the simulated clock.
  const std::set<std::string>& escapes() const { return escapes_; }

  // For the handlers of calls.
  void park(Thread& thread, ThreadWait wait);
  /// For a call that the kernel may or may not be able to end. `wait` is kept from its first try,
  /// and so is the deadline that this returns.
  ProgramTime try_call(Thread& thread, ThreadWait wait);
  void wake(Thread& thread, long result);
  bool is_parked(const Thread& thread) const { return waits_.contains(thread.id()); }
  /// Some thread may have been sent a signal.
  void note_signal() { signals_were_sent_ = true; }
  /// Its process gets SIGALRM at `time`, and then at each `interval` unless that is zero.
  struct Alarm {
    ProgramTime time = never;
    std::chrono::nanoseconds interval{};
  };
  Alarm& alarm_of(const TracedProcess& process) { return alarms_[process.id]; }
  GoMonitors& go_monitors() { return go_monitors_; }
  void note_escape(std::string how) { escapes_.insert(std::move(how)); }

  std::function<void(Thread&)> after_exec;
  std::function<void(const Thread&)> after_birth;
  std::function<void(const Thread&)> after_death;

 private:
  /// Busy threads may take the clock this far ahead before the simulation gets its turn.
  static constexpr Duration longest_lead = 1ms;

  void prepare_child() override;
  void on_interruption(Thread& thread, bool has_returned) override;
  void on_signal(Thread& thread) override;
  void on_birth(Thread& parent, Thread& child, bool parent_waits) override;
  void on_exec(Thread& thread) override;
  void on_death(const Thread& thread) override;

  ThreadWait* wait_of(const Thread& thread);
  void end_wait(Thread& thread, bool timed_out);
  void fire_timers();
  void draw_out_naps();
  void cut_naps_short(const TracedProcess& process);
  void deliver_signals();
  Thread* choose_runnable();
  bool retry_one_call();
  void run_until_stopped(Thread& thread);
  void await_stops();
  void look_at(Thread& thread, std::chrono::nanoseconds processor_time);
  bool keeps_another_waiting(const Thread& thread) const;
  void on_single_step(Thread& thread);
  void release_parent_of(pid_t child);

  Tracer& tracer_;
  SharedClock& clock_;
  sim::Random random_;
  // Real IDs differ from run to run, so nothing may depend on the order of these two.
  std::map<pid_t, ThreadWait> waits_;
  std::map<pid_t, Alarm> alarms_;
  GoMonitors go_monitors_;
  pid_t last_run_ = 0;
  /// Counts all that may have made a descriptor ready.
  std::uint64_t progress_ = 1;
  bool is_idle_ = true;
  bool signals_were_sent_ = false;
  /// Real time between looks at a thread that has not stopped.
  Duration patience_;
  std::uint64_t stops_without_idling_ = 0;
  int preemptions_ = 0;
  bool was_preempted_ = false;
  /// Of the present turn: the processor time when we first looked, and when we next look for a
  /// spin.
  std::optional<std::chrono::nanoseconds> turn_began_;
  std::chrono::nanoseconds next_spin_check_{};
  std::optional<SpinDetector> spin_detector_;
  /// The latest stop was only a look of ours, whose moment the real clock decided. It must leave no
  /// trace.
  bool stop_is_void_ = false;
  std::set<std::string> escapes_;
};

}  // namespace stalemate::program
