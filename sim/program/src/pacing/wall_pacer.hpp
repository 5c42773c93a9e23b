#pragma once

#include <chrono>
#include <functional>
#include <optional>

#include "pacing/program_pacer.hpp"
#include "pacing/ttl_checks.hpp"

namespace stalemate::program {

/// Lets simulated time pass as real time does. In `settle` it skips ahead while the program is
/// quiet, and slows down again as soon as anything changes.
class WallPacer final : public ProgramPacer {
 public:
  WallPacer(ExternalProgram& program, RealClockLauncher& launcher, const ProgramOptions& options)
      : ProgramPacer(program, options.timeouts),
        launcher_(launcher),
        should_stop_(options.should_stop) {}

  void enter(Phase phase) override;
  bool step(Instant limit, bool may_skip) override;

 private:
  /// Serves the program for `limit`, or until it has something. Returns the real time that has
  /// passed since the last call.
  Duration listen(Duration limit);
  bool can_skip();
  /// Simulation::step, with no wait for real time.
  bool skip_to(Instant limit);

  RealClockLauncher& launcher_;
  std::function<bool()> should_stop_;
  /// The simulation may run this far without waiting.
  Instant horizon_;
  /// Set once the world has booted.
  std::optional<TtlChecks> ttl_checks_;
  /// The program has been quiet in the present `settle`.
  bool has_been_quiet_ = false;
  /// Set during a skip with TTL checks to keep alive: where it began, and where they are refreshed.
  /// The program is not served meanwhile.
  std::optional<Instant> skipped_from_;
  Instant skip_until_;
  std::chrono::steady_clock::time_point listened_until_ = std::chrono::steady_clock::now();
};

}  // namespace stalemate::program
