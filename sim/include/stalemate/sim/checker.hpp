#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "stalemate/sim/kernel/feed.hpp"

namespace stalemate::sim {

struct Violation {
  /// What went wrong, in the domain's words. It holds no names or times, so that it is the same
  /// each time that one cause strikes.
  std::string what;
  /// The records concerned, each as "TABLE KEY" in the spelling of the change feed.
  std::vector<std::string> keys;
  std::string expected;
  std::string actual;

  // The referee fills in the rest.
  std::string invariant;
  Instant at;
  EventNumber event = 0;

  std::string message() const;
};

/// What a fault that outlasts `settle` keeps from working. An empty field matches anything.
struct Hindrance {
  Address process = Address::nobody;
  std::string op;
  std::string kind;
  std::string name;
  /// The calls are only a little late. That excuses nothing once the world has stopped changing.
  bool only_slows = false;
};

/// What the faults since the last rest have done to one process, or to its calls and watches.
struct Disturbance {
  int faults_on = 0;
  /// When the last of the others ended, and all that it had delayed had arrived.
  Instant ended = Instant::min();
};

/// What the faults have done to a run, for checkers to make allowance.
struct Conditions {
  /// Whether any fault has taken effect since the world was last at rest. Referee::is_disturbed
  /// excuses less.
  bool disturbed = false;
  /// By the process that they struck. Nobody stands for every process.
  std::map<Address, Disturbance> disturbances;
  /// How long a process may take to get over one: the world's settle bound.
  Duration recovery_time{};
  /// Since when no fault has been on, and no message that one delayed has been on its way.
  Instant calm_since = Instant::min();
  /// Whether a fault has outlasted the present `settle`.
  bool faults_remain = false;
  /// Those of the lasting faults that have taken effect.
  std::vector<Hindrance> hindrances;
  /// The hindered processes, and all that have heard from one of these during the present `settle`.
  std::set<Address> influenced;
  /// The outside program, if one takes part.
  Address program = Address::nobody;
  /// Set with it. It tells the writes that say nothing of its work, such as the renewals of a
  /// leader's lease.
  std::function<bool(const Change&)> is_heartbeat;

  /// Whether a fault that is still on may block such calls of this process. An empty argument
  /// stands for any call.
  bool hinders(Address process, std::string_view kind = {}, std::string_view name = {}) const;
  /// Since when no fault has been at work on this process or, for nobody, on any. It is the least
  /// instant if none has struck since the last rest, and the greatest if one is still on.
  Instant spared_since(Address process) const;
  /// Whether it has not yet been spared for the recovery time.
  bool disturbs(Address process, Instant now) const {
    return spared_since(process) > now - recovery_time;
  }
};

/// One invariant's view of a run, and its way to speak.
class Referee {
 public:
  virtual ~Referee() = default;

  virtual Feed& feed() = 0;
  virtual Instant now() const = 0;
  virtual const Conditions& conditions() const = 0;
  /// Says that there was something to check, so that a check which never applies shows.
  virtual void premise_held() = 0;
  /// The weaker word of a check that does not state its premise: it has been called.
  virtual void check_ran() = 0;
  /// Says that a check was left out because a lasting fault hinders this process. Reports list it.
  virtual void note_excuse(Address process) = 0;
  /// Conditions::hinders, for a checker that leaves a check out if the answer is yes.
  bool excuses(Address process, std::string_view kind = {}, std::string_view name = {});
  /// Whether a fault has struck this process or, for nobody, any, and it has not yet had the
  /// world's settle bound to recover.
  bool is_disturbed(Address process = Address::nobody) const {
    return conditions().disturbs(process, now());
  }
  /// The run ends with the present event.
  virtual void report(Violation violation) = 0;
};

/// Checks one invariant through one run. For what must always hold, it subscribes to the feed in
/// its constructor. `settle` calls the rest, in this order.
class Checker {
 public:
  virtual ~Checker() = default;

  /// No message is in flight, and periodic repairs have had little time to hide a mistake. Slow
  /// work, such as a rollout, may be unfinished. Leave out what depends on a process for which
  /// Referee::is_disturbed is true.
  virtual void promptly() {}
  /// The same moment, if no process at all is disturbed.
  virtual void when_undisturbed() {}
  /// Everything has had the time that it needs. The quiet window begins.
  virtual void at_rest() {}
  virtual void after_quiet_window() {}
};

}  // namespace stalemate::sim
