#pragma once

#include "external_program.hpp"
#include "stalemate/sim/pacer.hpp"

namespace stalemate::program {

/// Decides how long each phase of a run waits for an outside program, on either clock.
class ProgramPacer : public sim::Pacer {
 public:
  ProgramPacer(ExternalProgram& program, const Timeouts& timeouts)
      : program_(program), timeouts_(timeouts) {}

  void enter(Phase phase) override;
  bool is_quiet() const override;

  // These three are for what follows a run's last `settle`.
  void run_to(Instant limit);
  void run_to_rest();
  /// Kills the program and starts it again.
  void restart_program();

  Phase phase() const { return phase_; }
  /// The present `settle` has stopped waiting for a program that may yet have done more.
  bool settle_ended_early() const;
  /// An earlier one did, although no fault outlasted it to keep the program busy.
  bool earlier_settle_ended_early() const { return earlier_settle_ended_early_; }
  /// Some `settle` found the program neither quiet, nor only retrying what a lasting fault blocks.
  bool any_settle_timed_out() const { return earlier_settle_timed_out_ || settle_ended_early(); }

 protected:
  ExternalProgram& program() const { return program_; }
  /// The program has done all that it will in this phase, heartbeats aside, or has had its time.
  bool has_rested() const;

 private:
  bool settle_timed_out() const;

  ExternalProgram& program_;
  Timeouts timeouts_;
  Phase phase_ = Phase::warming_up;
  /// On the activity's clock: the end of this phase's wait.
  Duration deadline_{};
  bool earlier_settle_ended_early_ = false;
  bool earlier_settle_timed_out_ = false;
};

}  // namespace stalemate::program
