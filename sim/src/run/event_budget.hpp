#pragma once

#include "stalemate/sim/plan/layout.hpp"
#include "stalemate/sim/plan/plan.hpp"

namespace stalemate::sim {

/// How many events a run may take before it counts as one that will never end.
struct EventBudget {
  EventNumber fixed = 0;
  /// Polls and heartbeats go on for as long as a plan waits.
  EventNumber each_second = 0;

  EventNumber at(Instant now) const;
};

/// It grows with the plan's steps, the world's processes, and the work that the steps ask for.
EventBudget default_budget(const Plan& plan, const Layout& layout);

}  // namespace stalemate::sim
