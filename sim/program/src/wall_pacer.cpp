#include "wall_pacer.hpp"

#include <algorithm>

namespace stalemate::program {
namespace {

/// The program's output, its end and the end of a lull are all noticed within this.
constexpr Duration longest_slice = 2ms;
/// If we were kept off the processor for longer, the program may have been too. That is no lull,
/// and no reason for its calls to time out.
constexpr Duration longest_stall = 50ms;
/// A program that is busy from the start is given this many lulls' time before the script begins.
constexpr int lulls_to_warm_up = 5;

}  // namespace

Duration WallPacer::listen(Duration limit) {
  stand_in_.listen(limit);
  const auto before = std::exchange(listened_until_, std::chrono::steady_clock::now());
  const Duration passed =
      std::min(std::chrono::duration_cast<Duration>(listened_until_ - before), longest_stall);
  stand_in_.activity().pass(passed);
  return passed;
}

void WallPacer::enter(Phase phase) {
  Activity& activity = stand_in_.activity();
  ran_out_of_patience_ = ran_out_of_patience();
  phase_ = phase;
  // Time zero is the program's first request.
  while (phase == Phase::warming_up && stand_in_.is_starting()) listen(longest_slice);
  horizon_ = stand_in_.simulation().now();
  activity.stir();
  deadline_ =
      activity.now() + (phase == Phase::settling     ? patience_.settle_within
                        : phase == Phase::warming_up ? lulls_to_warm_up * patience_.quiet_for
                                                     : patience_.quiet_for);
}

bool WallPacer::is_quiet() const {
  const Activity& activity = stand_in_.activity();
  return !stand_in_.is_starting() && (activity.is_quiet() || activity.now() >= deadline_);
}

bool WallPacer::ran_out_of_patience() const {
  return ran_out_of_patience_ ||
         (phase_ == Phase::settling && is_quiet() && !stand_in_.activity().is_quiet());
}

bool WallPacer::step(Instant limit, bool may_skip) {
  sim::Simulation& simulation = stand_in_.simulation();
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
