#include "judging/exits.hpp"

#include <algorithm>

namespace stalemate::program {
namespace {

/// As a kubelet restarts a container: at once, and then after a delay that doubles.
constexpr Duration first_restart_delay = 10s;
constexpr Duration longest_restart_delay = 5min;
constexpr Duration forgives_after = 10min;
/// A fault may make a program exit a while after it has ended, as when a lease has run out.
constexpr int most_exits_since_calm = 2;

}  // namespace

void Exits::record(Instant now, const sim::Conditions& conditions) {
  if (last_ < conditions.calm_since) since_calm_ = 0;
  if (now >= conditions.calm_since) ++since_calm_;
  delay_ = last_ + forgives_after < now
               ? 0s
               : std::clamp(2 * delay_, first_restart_delay, longest_restart_delay);
  last_ = now;
}

bool Exits::keep_coming() const {
  return since_calm_ > most_exits_since_calm;
}

}  // namespace stalemate::program
