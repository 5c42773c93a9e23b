#pragma once

#include "launchers/simulated_launcher.hpp"
#include "pacing/program_pacer.hpp"

namespace stalemate::program {

/// Lets a program and the simulation take turns. The program runs, in no time, whenever it has been
/// sent something or one of its timers is due. Its requests are read only when all its threads
/// wait.
class SimulatedPacer final : public ProgramPacer {
 public:
  SimulatedPacer(ExternalProgram& program, SimulatedLauncher& launcher, const Timeouts& timeouts)
      : ProgramPacer(program, timeouts), launcher_(launcher) {}

  void enter(Phase phase) override;
  bool step(Instant limit, bool may_skip) override;

 private:
  void run_program();
  void catch_up();

  SimulatedLauncher& launcher_;
  /// When the program's next timer is due.
  Instant wake_ = Instant::max();
  /// How far the activity's clock has followed the simulation's.
  Instant followed_until_;
};

}  // namespace stalemate::program
