#pragma once

#include <vector>

#include "stalemate/sim/plan/plan.hpp"
#include "stalemate/sim/runner/runner.hpp"

namespace stalemate::fuzz {

/// Every place in one plan where a single fault could matter: a crash after each write, a cache
/// held back across each change, and each reply lost.
class Exploration {
 public:
  /// Steps to put before the step of that index: the fault, and at times a `wait` to reach it.
  struct Point {
    std::size_t before = 0;
    std::vector<sim::Step> steps;
  };

  /// Runs the plan once, as it is, to see what it does.
  Exploration(sim::Runner& runner, const sim::Plan& plan, sim::RunOptions options);

  /// If this is no pass, there are no points.
  const sim::RunResult& baseline() const { return baseline_; }
  std::size_t points() const { return points_.size(); }
  /// Those that repeat an earlier point with nothing changed in between.
  std::size_t skipped() const { return skipped_; }

  /// The plan with no fault for 0, and with one point's for 1 to points(). None has expectations.
  sim::Plan plan(std::size_t number) const;

 private:
  sim::Plan plan_;
  sim::RunResult baseline_;
  std::vector<Point> points_;
  std::size_t skipped_ = 0;
};

}  // namespace stalemate::fuzz
