#include "wall_pacer.hpp"

#include <algorithm>

namespace stalemate::program {
namespace {

/// The program's output, its end and the end of a quiet period are all noticed within this.
constexpr Duration longest_slice = 2ms;
/// If we were kept off the processor for longer, the program may have been too. That is no quiet
/// period, and no reason for its calls to time out.
constexpr Duration longest_stall = 50ms;
/// A program that is busy from the start is given this many quiet periods before the script begins.
constexpr int quiet_periods_to_warm_up = 5;

}  // namespace

Duration WallPacer::listen(Duration limit) {
  program_.listen(limit);
  const auto before = std::exchange(listened_until_, std::chrono::steady_clock::now());
  const Duration passed =
      std::min(std::chrono::duration_cast<Duration>(listened_until_ - before), longest_stall);
  program_.activity().pass(passed);
  return passed;
}

void WallPacer::enter(Phase phase) {
  Activity& activity = program_.activity();
  if (settle_timed_out()) {
    const bool is_calm = !program_.stage().conditions().faults_remain;
    if (is_calm || settle_ended_early()) earlier_settle_timed_out_ = true;
    if (is_calm && settle_ended_early()) earlier_settle_ended_early_ = true;
  }
  if (phase_ == Phase::quiet_window) ++program_.work().settles;
  phase_ = phase;
  // Time zero is the program's first request.
  while (phase == Phase::warming_up && program_.is_starting()) listen(longest_slice);
  horizon_ = program_.simulation().now();
  activity.touch();
  deadline_ = activity.now() + (phase == Phase::settling ? timeouts_.settle_within
                                : phase == Phase::warming_up
                                    ? quiet_periods_to_warm_up * timeouts_.quiet_for
                                    : timeouts_.quiet_for);
}

bool WallPacer::is_quiet() const {
  const Activity& activity = program_.activity();
  return !program_.is_starting() && (activity.is_quiet() || activity.now() >= deadline_);
}

bool WallPacer::settle_timed_out() const {
  return phase_ == Phase::settling && is_quiet() && !program_.activity().is_quiet();
}

bool WallPacer::settle_ended_early() const {
  // A call that fails this long after the faults have ended is no echo of them, and will fail
  // again.
  const Duration well_into_settle = deadline_ - timeouts_.settle_within * 3 / 4;
  return settle_timed_out() && !program_.activity().only_retries_since(well_into_settle);
}

bool WallPacer::step(Instant limit, bool may_skip) {
  sim::Simulation& simulation = program_.simulation();
  if (may_skip && phase_ != Phase::script && is_quiet()) {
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
  horizon_ += listen(wake - horizon_);
  return true;
}

}  // namespace stalemate::program
