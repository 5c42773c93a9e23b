#include "launchers/confined_launcher.hpp"

namespace stalemate::program {

void ConfinedLauncher::watch(std::vector<pollfd>& inputs) const {
  inputs.push_back({tracer_.descriptor(), POLLIN});
  network_.relay().watch(inputs);
}

void ConfinedLauncher::attend() {
  // A busy program must leave the simulation its turn.
  constexpr int most_events = 100;
  resume_all();
  for (int taken = 0; taken < most_events && tracer_.take_event(0s); ++taken) resume_all();
  network_.relay().pump();
}

void ConfinedLauncher::resume_all() {
  for (Thread& thread : tracer_.threads()) {
    if (thread.is_stopped() && !thread.process().job->is_paused()) tracer_.resume(thread);
  }
}

}  // namespace stalemate::program
