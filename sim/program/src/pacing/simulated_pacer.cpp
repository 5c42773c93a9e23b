#include "pacing/simulated_pacer.hpp"

#include <algorithm>

#include "stalemate/sim/run.hpp"

namespace stalemate::program {
namespace {

/// The end of a quiet period is noticed within this.
constexpr Duration longest_step = 100ms;

}  // namespace

void SimulatedPacer::enter(Phase phase) {
  while (phase == Phase::warming_up && program().is_starting()) step(Instant::max(), true);
  ProgramPacer::enter(phase);
  if (program().check().is_running()) wake_ = program().simulation().now();
}

bool SimulatedPacer::step(Instant limit, bool /*may_skip*/) {
  sim::Simulation& simulation = program().simulation();
  const Instant now = simulation.now();
  if (program().follow_host() || program().has_news()) wake_ = now;
  if (!program().is_running() && !program().check().is_running()) wake_ = Instant::max();
  // What happens at one moment reaches the program in one piece.
  const bool stepped = simulation.step(std::min({limit, wake_, now + longest_step}));
  catch_up();
  const bool is_due = !stepped && simulation.now() >= wake_;
  if (is_due) run_program();
  program().check_health();
  return stepped || is_due || simulation.now() < limit;
}

void SimulatedPacer::catch_up() {
  const Instant now = program().simulation().now();
  program().activity().pass(now - std::exchange(followed_until_, now));
}

void SimulatedPacer::run_program() try {
  SharedClock& clock = launcher_.clock();
  Scheduler& scheduler = launcher_.scheduler();
  const Instant now = program().simulation().now();
  sim::Host& host = program().host();
  clock.set(now, host.peek_wall_time());
  const std::uint64_t reads_before = clock.wall_clock_reads();

  if (program().has_news() && program().exchange()) scheduler.note_input();
  for (bool moved = true; moved;) {
    const bool is_idle = scheduler.run(SharedClock::from_instant(now));
    moved = program().exchange() || (is_idle && launcher_.relay().await_outside());
    if (moved) scheduler.note_input();
    moved = moved && is_idle;
  }
  // A skewed clock takes effect only on a program that looks at it.
  if (clock.wall_clock_reads() > reads_before) host.wall_time();
  wake_ = std::max(SharedClock::to_instant(scheduler.next_deadline()), now + Duration(1));
} catch (const sim::Inconclusive&) {
  if (!program().check().is_running()) throw;
  program().check().give_up("never waits, or keeps the program spinning, so time cannot pass");
}

}  // namespace stalemate::program
