#pragma once

#include <functional>
#include <map>
#include <utility>

#include "general_checks/compare.hpp"
#include "general_checks/observer.hpp"
#include "general_checks/reference_plans.hpp"

namespace stalemate::program {

/// Runs a plan with the program and with no checks, or remembers that it has.
using Observe = std::function<Observation(const sim::Plan&, const Epilogue&)>;

/// What other runs of a run's requests teach about it. Each is made only when it is first needed.
class References {
 public:
  /// No more than `most_runs` of each sort are spent on learning what varies.
  References(const sim::WorldType& world, const sim::Plan& plan, const Observation& run,
             Observe observe, Duration ample, std::size_t most_runs);

  const ReferencePlans& plans() const { return plans_; }

  /// A fault-free run whose requests got the same answers, watched until then. Null if there is
  /// none.
  const Observation* twin(std::optional<Instant> until);
  /// Offers each such run to `take`, for as long as that returns true. Returns false if they ran
  /// out while they were too few to show what varies.
  bool for_each_twin(const std::function<bool(const Observation&)>& take);
  /// Drops what also differs between fault-free runs.
  void drop_what_twins_vary(Differences& differences);

  /// For a run that was not restarted: the same run with a restart, or else a twin that ended in
  /// the same state. A program that starts again has nothing but that state to go by.
  const Observation& with_restart();

  /// The program in the same world, with no requests at all.
  const Observation& idle() { return observe({plan_.world}, {}); }

  /// Null if it could not be made.
  const Observation* fresh_start(std::optional<Instant> until);
  void drop_what_fresh_starts_vary(Differences& differences);
  /// Drops the leftovers of which a plain deletion leaves the like.
  void drop_what_deletions_keep(Differences& differences);
  /// Drops what a second restart would change again.
  void drop_what_restarts_change(Differences& differences);

  /// Whether differences were dropped since the last call, for lack of runs to judge them by.
  bool gave_up() { return std::exchange(gave_up_, false); }
  /// The kinds of the leftovers that were dropped.
  const std::set<std::string>& kinds_kept() const { return kinds_kept_; }

 private:
  void give_up(Differences& differences);
  bool is_complete(const Observation& other) const;
  const Observation& observe(const sim::Plan& plan, const Epilogue& epilogue);
  const std::vector<sim::Plan>& twin_plans();
  bool is_twin(const Observation& other);

  const sim::Plan& plan_;
  const Observation& run_;
  ReferencePlans plans_;
  Observe observe_;
  std::size_t most_runs_;
  /// Differences point into these.
  std::map<std::uint64_t, Observation> observed_;
  std::vector<sim::Plan> twin_plans_;
  bool gave_up_ = false;
  std::set<std::string> kinds_kept_;
};

/// Tells apart the observations that a plan and an epilogue make.
std::uint64_t key_of(const sim::Plan& plan, const Epilogue& epilogue);

/// What the program changed when it was restarted.
Differences changes_on_restart(const Observation& run);

}  // namespace stalemate::program
