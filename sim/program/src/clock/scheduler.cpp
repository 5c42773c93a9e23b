#include "clock/scheduler.hpp"

#include <algorithm>
#include <array>
#include <ctime>

#include <fmt/core.h>
#include <poll.h>
#include <sys/personality.h>

#include "stalemate/sim/run.hpp"
#include "tracing/thread_status.hpp"

namespace stalemate::program {
namespace {

constexpr Duration first_patience = 2ms;
/// Once the program is known to make calls that block.
constexpr Duration short_patience = 100us;
/// Processor time without a system call, after which a thread counts as spinning.
constexpr Duration first_spin_limit = 3s;
constexpr Duration later_spin_limit = 10ms;
/// After this much, we look whether it spins for a thread that only we are holding back.
constexpr Duration first_spin_check = 20ms;
constexpr int most_preemptions = 300;
constexpr std::uint64_t most_stops_without_idling = 1'000'000;
/// Busy threads may take the clock this far ahead before the simulation gets its turn.
constexpr Duration longest_lead = 1ms;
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

std::chrono::nanoseconds processor_time_of(const Thread& thread) {
  clockid_t clock = 0;
  timespec time{};
  if (::clock_getcpuclockid(thread.process().id, &clock) == 0) ::clock_gettime(clock, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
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

// As on a kernel that ticks 1,000 times a second, a timer fires at the first tick after its
// deadline. Go's monitor thread would otherwise wake every 20 microseconds while it waits for
// another's timer.
void Scheduler::park(Thread& thread, ThreadWait wait) {
  if (wait.deadline != never)
    wait.deadline = std::chrono::ceil<std::chrono::milliseconds>(wait.deadline);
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
      thread.must_not_block = true;
      run_until_stopped(thread);
      return true;
    }
    if (wait->deadline > clock_.now()) continue;
    end_wait(thread, true);
    return true;
  }
  return false;
}

void Scheduler::run_until_stopped(Thread& thread) {
  last_run_ = thread.id();
  turn_began_.reset();
  next_spin_check_ = first_spin_check;
  // A try takes the thread through several stops, none of which runs its code.
  for (Thread* going = &thread; going != nullptr;) {
    stop_is_void_ = false;
    tracer_.resume(*going);
    await_stops();
    going = tracer_.find(last_run_);
    if (going == nullptr || stop_is_void_) continue;
    going->single_steps = false;
    if (!going->must_not_block) going = nullptr;
  }
  spin_detector_.reset();
  clock_.note_stop();
  if (std::exchange(was_preempted_, false)) clock_.advance_to(clock_.now() + later_spin_limit);
  if (++stops_without_idling_ > most_stops_without_idling || preemptions_ > most_preemptions) {
    throw sim::Inconclusive(
        "the program never waits: a thread of it spins, so simulated time cannot pass");
  }
}

void Scheduler::await_stops() {
  std::list<Thread>& threads = tracer_.threads();
  for (auto running = threads.begin();
       (running = std::ranges::find(threads, false, &Thread::is_stopped)) != threads.end();) {
    if (tracer_.take_event(patience_)) continue;
    const std::chrono::nanoseconds processor_time = processor_time_of(*running);
    if (!turn_began_) turn_began_ = processor_time;
    look_at(*running, processor_time - *turn_began_);
  }
}

// Nothing else runs, so a thread that sleeps in the kernel would sleep for ever. The moment at
// which we notice changes nothing about the run.
void Scheduler::look_at(Thread& thread, std::chrono::nanoseconds processor_time) {
  const ThreadStatus status = ThreadStatus::of(thread.id());
  if (status.is_asleep()) {
    patience_ = short_patience;
    Tracer::interrupt(thread);
  } else if (status.is_dead()) {
    const auto goes_on = [&](const Thread& other) {
      return &other.process() == &thread.process() && other.is_stopped() &&
             !ThreadStatus::of(other.id()).is_being_killed();
    };
    if (thread.id() != thread.process().id || std::ranges::none_of(tracer_.threads(), goes_on))
      return;
    Tracer::count_as_stopped(thread);
    park(thread, {.kind = ThreadWait::Kind::nothing});
    after_death(thread);
  } else if (processor_time > (preemptions_ == 0 ? first_spin_limit : later_spin_limit) &&
             !std::exchange(was_preempted_, true)) {
    ++preemptions_;
    note_escape("a thread spun without a system call, and was interrupted by the real clock");
    Tracer::interrupt(thread);
  } else if (processor_time > next_spin_check_ && !spin_detector_ &&
             keeps_another_waiting(thread)) {
    next_spin_check_ *= 4;
    spin_detector_.emplace();
    Tracer::interrupt(thread);
  }
}

bool Scheduler::keeps_another_waiting(const Thread& thread) const {
  return std::ranges::any_of(tracer_.threads(), [&](const Thread& other) {
    const auto wait = waits_.find(other.id());
    return &other != &thread &&
           (wait == waits_.end() || wait->second.deadline <= clock_.now() + 2 * longest_lead);
  });
}

void Scheduler::on_single_step(Thread& thread) {
  thread.signal = 0;
  const SpinDetector::Verdict verdict =
      spin_detector_->on_step(thread.registers().digest(thread.id()));
  stop_is_void_ = verdict != SpinDetector::Verdict::spins;
  if (verdict == SpinDetector::Verdict::undecided) return;
  thread.single_steps = false;
  spin_detector_.reset();
  if (stop_is_void_) return;
  park(thread, {.deadline = clock_.now() + longest_lead,
                .end = [](Thread& /*spinner*/, bool /*timed_out*/) {}});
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
  release_parent_of(thread.id());
  clock_.install(thread);
  after_exec(thread);
}

void Scheduler::on_death(const Thread& thread) {
  waits_.erase(thread.id());
  alarms_.erase(thread.id());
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
