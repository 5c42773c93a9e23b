#include "pacing/program_pacer.hpp"

namespace stalemate::program {
namespace {

/// A program that is busy from the start is given this many quiet periods before the script begins.
constexpr int quiet_periods_to_warm_up = 5;

}  // namespace

void ProgramPacer::enter(Phase phase) {
  Activity& activity = program_.activity();
  if (settle_timed_out()) {
    const bool is_calm = !program_.stage().conditions().faults_remain;
    if (is_calm || settle_ended_early()) earlier_settle_timed_out_ = true;
    if (is_calm && settle_ended_early()) earlier_settle_ended_early_ = true;
  }
  if (phase_ == Phase::quiet_window) ++program_.work().settles;
  phase_ = phase;
  if (phase == Phase::script) program_.note_script_began();
  if (phase == Phase::checking) program_.check().start(activity.now());
  activity.touch();
  deadline_ = activity.now() + (phase == Phase::settling ? timeouts_.settle_within
                                : phase == Phase::warming_up
                                    ? quiet_periods_to_warm_up * timeouts_.quiet_for
                                    : timeouts_.quiet_for);
}

void ProgramPacer::run_to(Instant limit) {
  while (step(limit, false)) {
  }
}

void ProgramPacer::run_to_rest() {
  deadline_ = program_.activity().now() + timeouts_.settle_within;
  while (!is_quiet()) step(Instant::max(), false);
}

void ProgramPacer::restart_program() {
  sim::Simulation& simulation = program_.simulation();
  simulation.act([&] {
    if (simulation.tracing())
      simulation.note({.text = "the program is restarted, to see if it had stalled"});
    program_.host().crash();
    program_.host().restart();
  });
}

bool ProgramPacer::has_rested() const {
  const Activity& activity = program_.activity();
  return !program_.is_starting() && (activity.is_quiet() || activity.now() >= deadline_);
}

// The checks at rest compare caches with the store, so they wait for a gap between heartbeats.
bool ProgramPacer::is_quiet() const {
  if (phase_ == Phase::checking) return !program_.check().is_running();
  return has_rested() && (!program_.is_amid_heartbeat() ||
                          program_.activity().now() >= deadline_ + timeouts_.settle_within);
}

// It is asked after the run too, when only the activity is left.
bool ProgramPacer::settle_timed_out() const {
  const Activity& activity = program_.activity();
  return phase_ == Phase::settling && activity.now() >= deadline_ && !activity.is_quiet();
}

bool ProgramPacer::settle_ended_early() const {
  // A call that fails this long after the faults have ended is no echo of them, and will fail
  // again.
  const Duration well_into_settle = deadline_ - timeouts_.settle_within * 3 / 4;
  return settle_timed_out() && !program_.activity().only_retries_since(well_into_settle);
}

}  // namespace stalemate::program
