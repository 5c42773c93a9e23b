#pragma once

#include <optional>
#include <set>
#include <string>

#include "stalemate/sim/plan/plan.hpp"
#include "stalemate/sim/stage.hpp"
#include "stalemate/sim/world_type.hpp"

namespace stalemate::program {

/// What one process has changed in the world during a run. It is kept alike for an outside program
/// and for the process that it replaces, so that the two can be compared.
struct WorkLog {
  /// Listens to the stage's feed, for all but heartbeats. This must stay in place until the run
  /// ends.
  void follow(sim::Stage& stage, Address process);

  /// Of the calls that changed something.
  std::set<std::string> kinds;
  std::set<Address> servers;
  /// Whoever drives the run counts each `settle` that has ended.
  int settles = 0;
  /// What `settles` was at the latest change.
  std::optional<int> settles_before_last_change;
  EventNumber last_change_event = 0;
  Instant last_change_time = Instant::min();

 private:
  /// The deliveries of the calls that have changed something, until each is answered.
  std::set<EventNumber> unanswered_;
};

struct ReplacedWork {
  /// Those of the replaced processes, as a message has them.
  std::string names;
  WorkLog work;
  /// The processes that this work needs, and that no HTTP API leads to.
  std::vector<std::string> out_of_reach;
};

/// Simulates the plan in a world that has these processes of its own.
ReplacedWork simulate_replaced(const sim::WorldType& world, const sim::Plan& plan,
                               const std::vector<std::string>& processes);

}  // namespace stalemate::program
