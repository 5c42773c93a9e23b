#include "pacing/wall_pacer.hpp"

#include <algorithm>

#include "stalemate/sim/run.hpp"

namespace stalemate::program {
namespace {

/// The program's end and the end of a quiet period are noticed within this.
constexpr Duration longest_slice = 2ms;
/// If we were kept off the processor for longer, the program may have been too. That is no quiet
/// period, and no reason for its calls to time out.
constexpr Duration longest_stall = 50ms;

}  // namespace

Duration WallPacer::listen(Duration limit) {
  program().follow_host();
  launcher_.attend();
  if (!program().exchange()) {
    std::vector<pollfd> inputs;
    program().watch(inputs);
    launcher_.watch(inputs);
    const timespec timeout{0, std::chrono::nanoseconds(limit).count()};
    ::ppoll(inputs.data(), inputs.size(), &timeout, nullptr);
  }
  if (should_stop_ && should_stop_()) throw sim::Inconclusive("the run was interrupted");
  program().check_health();
  const auto before = std::exchange(listened_until_, std::chrono::steady_clock::now());
  const Duration passed =
      std::min(std::chrono::duration_cast<Duration>(listened_until_ - before), longest_stall);
  program().activity().pass(passed);
  return passed;
}

void WallPacer::enter(Phase phase) {
  // Time zero is the program's first request.
  while (phase == Phase::warming_up && program().is_starting()) listen(longest_slice);
  horizon_ = program().simulation().now();
  ProgramPacer::enter(phase);
}

bool WallPacer::step(Instant limit, bool may_skip) {
  sim::Simulation& simulation = program().simulation();
  if (may_skip && phase() != Phase::script && phase() != Phase::checking && is_quiet()) {
    listen(0s);
    if (is_quiet()) {
      const bool stepped = simulation.step(limit);
      horizon_ = simulation.now();
      return stepped;
    }
  }
  if (simulation.step(std::min(limit, horizon_))) return true;
  if (horizon_ >= limit) return false;
  Instant wake = std::min(limit, horizon_ + longest_slice);
  if (!simulation.queue().empty()) wake = std::min(wake, simulation.queue().next_time());
  horizon_ += listen(std::max(wake - horizon_, Duration::zero()));
  return true;
}

}  // namespace stalemate::program
