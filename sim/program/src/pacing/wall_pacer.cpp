#include "pacing/wall_pacer.hpp"

#include <algorithm>
#include <utility>

#include "stalemate/sim/run.hpp"

namespace stalemate::program {
namespace {

/// The program's end and the end of a quiet period are noticed within this.
constexpr Duration longest_slice = 2ms;
/// If we were kept off the processor for longer, the program may have been too. That is no quiet
/// period, and no reason for its calls to time out.
constexpr Duration longest_stall = 50ms;
/// After a shorter skip, a TTL check has lost too little to need a refresh, and the program's last
/// request may still be on its way.
constexpr Duration shortest_skip_to_refresh = 50ms;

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
  if (!ttl_checks_) ttl_checks_.emplace(program().stage(), program().activity());
  if (phase == Phase::settling) has_been_quiet_ = false;
  // Time zero is the program's first request.
  while (phase == Phase::warming_up && program().is_starting()) listen(longest_slice);
  horizon_ = program().simulation().now();
  ProgramPacer::enter(phase);
}

bool WallPacer::can_skip() {
  if (phase() == Phase::script || phase() == Phase::checking) return false;
  // Our own refreshes are heartbeats, whose echo needs no real time.
  if (!is_quiet() && (!has_rested() || ttl_checks_->longest_skip() == forever)) return false;
  if (!std::exchange(has_been_quiet_, true)) ttl_checks_->await_refreshes();
  return !ttl_checks_->need_real_time();
}

bool WallPacer::skip_to(Instant limit) {
  sim::Simulation& simulation = program().simulation();
  const bool stepped = simulation.step(limit);
  horizon_ = simulation.now();
  return stepped;
}

bool WallPacer::step(Instant limit, bool may_skip) {
  sim::Simulation& simulation = program().simulation();
  if (skipped_from_) {
    if (may_skip && simulation.now() < skip_until_ && can_skip())
      return skip_to(std::min(limit, skip_until_)) || simulation.now() < limit;
    if (simulation.now() >= *skipped_from_ + shortest_skip_to_refresh) ttl_checks_->refresh();
    skipped_from_.reset();
  }
  if (ttl_checks_->is_refreshing()) return skip_to(limit);
  if (may_skip && can_skip()) {
    listen(0s);
    if (can_skip()) {
      const Duration longest = ttl_checks_->longest_skip();
      if (longest == forever) return skip_to(limit);
      skipped_from_ = simulation.now();
      skip_until_ = simulation.now() + std::max(longest, shortest_skip_to_refresh);
      return true;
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
