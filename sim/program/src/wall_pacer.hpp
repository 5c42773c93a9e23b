#pragma once

#include <chrono>

#include "external_program.hpp"
#include "stalemate/sim/pacer.hpp"

namespace stalemate::program {

/// Lets simulated time pass as real time does. In `settle` it skips ahead while the program is
/// quiet, and slows down again as soon as anything changes.
class WallPacer final : public sim::Pacer {
 public:
  WallPacer(ExternalProgram& program, const LiveTimeouts& timeouts)
      : program_(program), timeouts_(timeouts) {}

  void enter(Phase phase) override;
  bool step(Instant limit, bool may_skip) override;
  bool is_quiet() const override;

  Phase phase() const { return phase_; }
  /// The present `settle` has stopped waiting for a program that may yet have done more.
  bool settle_ended_early() const;
  /// An earlier one did, although no fault outlasted it to keep the program busy.
  bool earlier_settle_ended_early() const { return earlier_settle_ended_early_; }
  /// Some `settle` found the program neither quiet, nor only retrying what a lasting fault blocks.
  bool any_settle_timed_out() const { return earlier_settle_timed_out_ || settle_ended_early(); }

 private:
  /// Returns the real time that has passed since the last call.
  Duration listen(Duration limit);
  bool settle_timed_out() const;

  ExternalProgram& program_;
  LiveTimeouts timeouts_;
  Phase phase_ = Phase::warming_up;
  /// The simulation may run this far without waiting.
  Instant horizon_;
  /// On the activity's clock: the end of this phase's wait.
  Duration deadline_{};
  std::chrono::steady_clock::time_point listened_until_ = std::chrono::steady_clock::now();
  bool earlier_settle_ended_early_ = false;
  bool earlier_settle_timed_out_ = false;
};

}  // namespace stalemate::program
