// One turn of one thread, from its resumption to its next stop. The thread may instead go to sleep
// in the kernel, or spin.
#include <algorithm>
#include <ctime>

#include "clock/scheduler.hpp"
#include "stalemate/sim/run.hpp"
#include "tracing/thread_status.hpp"

namespace stalemate::program {
namespace {

/// Once the program is known to make calls that block.
constexpr Duration short_patience = 100us;
/// Processor time without a system call, after which a thread counts as spinning.
constexpr Duration first_spin_limit = 3s;
constexpr Duration later_spin_limit = 10ms;
/// After this much, we look whether it spins for a thread that only we are holding back.
constexpr Duration first_spin_check = 20ms;
constexpr int most_preemptions = 300;
constexpr std::uint64_t most_stops_without_idling = 1'000'000;

std::chrono::nanoseconds processor_time_of(const Thread& thread) {
  clockid_t clock = 0;
  timespec time{};
  if (::clock_getcpuclockid(thread.process().id, &clock) == 0) ::clock_gettime(clock, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

}  // namespace

void Scheduler::run_until_stopped(Thread& thread) {
  last_run_ = thread.id();
  cut_naps_short(thread.process());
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

}  // namespace stalemate::program
