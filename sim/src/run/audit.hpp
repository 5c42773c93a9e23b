#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "stalemate/sim/possible_values.hpp"
#include "stalemate/sim/run.hpp"
#include "stalemate/sim/stage.hpp"
#include "stalemate/sim/world_type.hpp"

namespace stalemate::sim {

/// Follows a run, to tell at its end whether it exercised anything, and which of its expectations
/// could not have failed.
class Audit {
 public:
  Audit(const WorldType& world, const Plan& plan, Stage& stage);
  Audit(const Audit&) = delete;
  Audit& operator=(const Audit&) = delete;

  /// The world has booted, and the first step is next.
  void begin_script();
  /// Adds to the result's `untested`.
  void finish(std::size_t steps_begun, RunResult& result);

 private:
  /// What the expectations of no rows ask about one table, and the table has yet to show.
  struct Unseen {
    bool any_row = true;
    /// By the index of the column.
    std::set<std::pair<std::size_t, std::string>> cells;
    std::size_t next_look = 0;
  };

  PossibleValues possible_in(const Param& column) const;
  void on_change();
  void look_at(const Table& table, Unseen& unseen);
  void check_expectation(std::size_t index, const Value& args, RunResult& result) const;
  void check_activity(RunResult& result) const;

  const WorldType& world_;
  Stage& stage_;
  /// With their defaults filled in.
  std::vector<Step> steps_;
  /// By the name of the table.
  std::map<std::string, Unseen> unseen_;
  std::size_t changes_ = 0;
  std::size_t changes_at_boot_ = 0;
  bool look_is_due_ = false;
};

}  // namespace stalemate::sim
