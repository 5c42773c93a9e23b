#pragma once

#include <cstdint>

#include "stalemate/runtime/time.hpp"

namespace stalemate::sim {

/// Holds a run's clock to that of something outside the simulation which takes part in it, such as
/// a real program. If the pacer throws, the run is inconclusive.
class Pacer {
 public:
  enum class Phase : std::uint8_t {
    /// The world has booted, unpaced. The script begins once the outside is quiet.
    warming_up,
    script,
    /// The faults have ended. The checks at rest follow once the outside is quiet.
    settling,
    quiet_window,
    /// The invariants have held at rest. The outside makes its own checks, and is quiet after them.
    checking,
  };

  virtual ~Pacer() = default;

  virtual void enter(Phase phase) = 0;
  /// Stands for Simulation::step, but may return true with no event run. With `may_skip`, the clock
  /// need not wait for as long as the outside is quiet.
  virtual bool step(Instant limit, bool may_skip) = 0;
  /// Whether the outside has done all that it will in this phase, or has had its time. It changes
  /// only in the two functions above.
  virtual bool is_quiet() const = 0;
};

}  // namespace stalemate::sim
