#include "clock/scheduler.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <poll.h>
#include <sys/personality.h>

#include "tracing/thread_status.hpp"

namespace stalemate::program {
namespace {

constexpr Duration first_patience = 2ms;
/// At each stop, a thread that could go on gives way to another with this chance.
constexpr std::size_t switch_percent = 20;

// What the kernel leaves as the result of a call that it will begin again.
constexpr long restart_unless_handled = -514;
constexpr std::array interrupted_results{-512L, restart_unless_handled, -516L, long{-EINTR}};

/// The calls that may sleep in the kernel, and have no timeout of their own.
constexpr std::array<std::string_view, 27> untimed_calls{
    "accept",  "accept4",  "connect",       "fcntl",   "flock",    "msgrcv",  "msgsnd",
    "open",    "openat",   "pause",         "preadv2", "pwritev2", "read",    "readv",
    "recvmsg", "recvfrom", "rt_sigsuspend", "semop",   "sendfile", "sendmsg", "sendmmsg",
    "sendto",  "splice",   "wait4",         "waitid",  "write",    "writev"};

bool was_interrupted(const Thread& thread) {
  return thread.registers().call() >= 0 &&
         std::ranges::count(interrupted_results, thread.registers().result()) > 0;
}

/// As on a kernel that ticks 1,000 times a second, a timer fires at the first tick after its
/// deadline. Go's monitor thread would otherwise wake every 20 microseconds while it waits for
/// another's timer.
ProgramTime next_tick(ProgramTime time) {
  return std::chrono::ceil<std::chrono::milliseconds>(time);
}

bool may_be_ready(const ThreadWait& wait) {
  pollfd watched{*wait.watched, POLLIN};
  return !wait.watched || ::poll(&watched, 1, 0) != 0;
}

}  // namespace

Scheduler::Scheduler(Tracer& tracer, SharedClock& clock, sim::Random random)
    : tracer_(tracer), clock_(clock), random_(random), patience_(first_patience) {
  tracer.set_observer(*this);
}

bool Scheduler::run(ProgramTime now) {
  for (is_idle_ = false; !is_idle_ && clock_.now() < now + longest_lead;) {
    fire_timers();
    if (std::exchange(signals_were_sent_, false)) deliver_signals();
    if (Thread* const thread = choose_runnable()) {
      ++progress_;
      run_until_stopped(*thread);
    } else if (!retry_one_call()) {
      stops_without_idling_ = 0;
      is_idle_ = true;
      draw_out_naps();
    }
  }
  return is_idle_;
}

ProgramTime Scheduler::next_deadline() const {
  ProgramTime next = never;
  for (const Thread& thread : tracer_.threads()) {
    if (thread.process().job->is_paused()) continue;
    const auto wait = waits_.find(thread.id());
    if (wait == waits_.end() || !is_idle_) return clock_.now();
    next = std::min(next, wait->second.deadline);
    if (const auto alarm = alarms_.find(thread.id()); alarm != alarms_.end()) {
      next = std::min(next, alarm->second.time);
    }
  }
  return next;
}

void Scheduler::park(Thread& thread, ThreadWait wait) {
  if (wait.deadline != never) wait.deadline = next_tick(wait.deadline);
  waits_[thread.id()] = std::move(wait);
}

ProgramTime Scheduler::try_call(Thread& thread, ThreadWait wait) {
  if (!is_parked(thread)) {
    wait.kind = ThreadWait::Kind::kernel;
    wait.tried_at = progress_;
    thread.must_not_block = may_be_ready(wait);
    park(thread, std::move(wait));
  }
  return wait_of(thread)->deadline;
}

void Scheduler::wake(Thread& thread, long result) {
  waits_.erase(thread.id());
  thread.answer(result);
}

ThreadWait* Scheduler::wait_of(const Thread& thread) {
  const auto found = waits_.find(thread.id());
  return found != waits_.end() ? &found->second : nullptr;
}

void Scheduler::end_wait(Thread& thread, bool timed_out) {
  waits_.extract(thread.id()).mapped().end(thread, timed_out);
}

void Scheduler::fire_timers() {
  for (Thread& thread : tracer_.threads()) {
    if (thread.process().job->is_paused()) continue;
    if (const auto found = alarms_.find(thread.id());
        found != alarms_.end() && found->second.time <= clock_.now()) {
      Alarm& alarm = found->second;
      alarm.time = alarm.interval > 0s ? clock_.now() + alarm.interval : never;
      ::kill(thread.id(), SIGALRM);
      note_signal();
    }
    const ThreadWait* const wait = wait_of(thread);
    // What is ready takes precedence over a deadline, so such a call has a last try first.
    if (wait != nullptr && wait->deadline <= clock_.now() &&
        wait->kind != ThreadWait::Kind::kernel) {
      end_wait(thread, true);
    }
  }
}

void Scheduler::draw_out_naps() {
  for (const Thread& thread : tracer_.threads()) {
    if (thread.process().job->is_paused() || !go_monitors_.is_napping(thread)) continue;
    if (!go_monitors_.has_nothing_to_do(thread, tracer_.threads())) continue;
    ThreadWait& nap = *wait_of(thread);
    if (!nap.longest_nap_ends)
      nap.longest_nap_ends = next_tick(clock_.now() + GoMonitors::longest_nap);
    nap.deadline = *nap.longest_nap_ends;
  }
}

// So a monitor still looks at work that has lasted for a tick.
void Scheduler::cut_naps_short(const TracedProcess& process) {
  for (const Thread& thread : tracer_.threads()) {
    ThreadWait* const nap = &thread.process() == &process ? wait_of(thread) : nullptr;
    if (nap != nullptr && nap->longest_nap_ends)
      nap->deadline = std::min(nap->deadline, next_tick(clock_.now() + longest_lead));
  }
}

void Scheduler::deliver_signals() {
  for (Thread& thread : tracer_.threads()) {
    ThreadWait* const wait = wait_of(thread);
    const ThreadStatus status = ThreadStatus::of(thread.id());
    if (wait != nullptr && wait->kind == ThreadWait::Kind::nothing) continue;
    if (status.is_being_killed()) {
      Tracer::await_death(thread);
    } else if (wait == nullptr || !status.has_signal_to_take()) {
      continue;
    } else if (wait->kind == ThreadWait::Kind::timer_or_futex) {
      end_wait(thread, false);
    } else {
      wait->watched = {};
    }
  }
  ++progress_;
  await_stops();
}

Thread* Scheduler::choose_runnable() {
  std::vector<Thread*> runnable;
  Thread* last = nullptr;
  for (Thread& thread : tracer_.threads()) {
    if (is_parked(thread) || thread.process().job->is_paused()) continue;
    runnable.push_back(&thread);
    if (thread.id() == last_run_) last = &thread;
  }
  if (runnable.size() < 2) return runnable.empty() ? nullptr : runnable.front();
  return last != nullptr && !random_.percent(switch_percent) ? last : random_.pick(runnable);
}

bool Scheduler::retry_one_call() {
  for (Thread& thread : tracer_.threads()) {
    ThreadWait* wait = wait_of(thread);
    if (wait == nullptr || wait->kind != ThreadWait::Kind::kernel) continue;
    if (thread.process().job->is_paused()) continue;
    if (std::exchange(wait->tried_at, progress_) != progress_ && may_be_ready(*wait)) {
      // A call whose descriptor is ready will not block, so the thread need not stop after it.
      thread.must_not_block = !wait->watched || !thread.is_before_call();
      if (!thread.must_not_block) {
        waits_.erase(thread.id());
        ++progress_;
      }
      run_until_stopped(thread);
      return true;
    }
    if (wait->deadline > clock_.now()) continue;
    end_wait(thread, true);
    return true;
  }
  return false;
}

void Scheduler::prepare_child() {
  // Some containers refuse this. Most programs repeat all the same.
  ::personality(ADDR_NO_RANDOMIZE);
  trap_cycle_counter();
}

void Scheduler::on_interruption(Thread& thread, bool has_returned) {
  ThreadWait* const wait = wait_of(thread);
  if (wait != nullptr && wait->kind != ThreadWait::Kind::kernel) return;
  if (!was_interrupted(thread)) {
    stop_is_void_ = wait == nullptr && !has_returned && !was_preempted_;
    thread.single_steps = stop_is_void_ && spin_detector_;
    waits_.erase(thread.id());
    return;
  }
  // Some calls would fail with EINTR although no handler ran, or go on with a real timeout.
  if (thread.registers().result() != interrupted_results.front()) {
    thread.edit_registers().set_result(restart_unless_handled);
  }
  if (wait != nullptr) return;
  park(thread, {.kind = ThreadWait::Kind::kernel, .tried_at = progress_});
  const std::string call = name_of_call(thread.registers().call());
  if (std::ranges::count(untimed_calls, call) == 0) {
    note_escape(
        fmt::format("it waited in the system call {}, whose timeout is not simulated", call));
  }
}

void Scheduler::on_signal(Thread& thread) {
  if (thread.signal == SIGTRAP && thread.single_steps) {
    on_single_step(thread);
  } else if (thread.signal == SIGSEGV &&
             thread.edit_registers().emulate_cycle_counter(thread.id(), clock_.now().count())) {
    thread.signal = 0;
  } else if (ThreadStatus::of(thread.id()).handles(thread.signal)) {
    // The kernel ends the call for the handler, or begins it afresh afterwards.
    thread.must_not_block = false;
    waits_.erase(thread.id());
  }
}

void Scheduler::on_birth(Thread& parent, Thread& child, bool parent_waits) {
  if (parent_waits) park(parent, {.kind = ThreadWait::Kind::child, .child = child.id()});
  after_birth(child);
}

void Scheduler::on_exec(Thread& thread) {
  waits_.erase(thread.id());
  go_monitors_.on_death(thread);
  release_parent_of(thread.id());
  clock_.install(thread);
  after_exec(thread);
}

void Scheduler::on_death(const Thread& thread) {
  waits_.erase(thread.id());
  alarms_.erase(thread.id());
  go_monitors_.on_death(thread);
  release_parent_of(thread.id());
  // The other threads of its process may be going the same way, and its parent gets SIGCHLD.
  for (Thread& other : tracer_.threads()) {
    if (&other.process() != &thread.process() || !other.is_stopped()) continue;
    const ThreadWait* const wait = wait_of(other);
    const bool has_ended = wait != nullptr && wait->kind == ThreadWait::Kind::nothing;
    const auto is_sibling = [&](const Thread& one) { return &one.process() == &thread.process(); };
    if (has_ended ? std::ranges::count_if(tracer_.threads(), is_sibling) == 1
                  : ThreadStatus::of(other.id()).is_being_killed()) {
      Tracer::await_death(other);
    }
  }
  if (thread.id() == thread.process().id) note_signal();
  ++progress_;
  after_death(thread);
}

void Scheduler::release_parent_of(pid_t child) {
  std::erase_if(waits_, [&](const auto& entry) { return entry.second.child == child; });
}

}  // namespace stalemate::program
