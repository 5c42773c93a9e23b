#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "stalemate/sim/runner/runner.hpp"

namespace stalemate::sim {

struct RegressionOptions {
  /// Replaces the scenario's own defects, and skips its `catches`.
  std::optional<std::vector<std::string>> defects;
  /// Treat warnings as failed expectations.
  bool strict = false;
  /// These two apply to the scenario's own run, and not to those for its `catches`.
  Trace* trace = nullptr;
  std::function<void(class Stage&)> on_built;
  /// As in RunOptions.
  const Trace* earlier_trace = nullptr;
  /// Turn it off where no run could repeat another, as on the real clock.
  bool repeats_program = true;
};

/// One scenario under one seed, with its `catches` folded in.
struct RegressionResult {
  std::uint64_t seed = 0;
  Outcome outcome = Outcome::pass;
  RunResult run;
  /// Defects from `catches` that broke no invariant.
  std::vector<std::string> uncaught;
  /// What neither its own run tested, nor any of those for its `catches`. With any of these, a run
  /// that broke nothing is inconclusive.
  std::vector<Untested> untested;
  /// With an outside program, the first seed is repeated, and so is the one that fared worst.
  std::optional<Repeats> repeats;
};

/// Under `count` seeds, counting up. `trace` ends as that of the last, and `earlier_trace` is for
/// the first.
std::vector<RegressionResult> run_regression(Runner& runner, const Scenario& scenario,
                                             std::uint64_t first_seed, std::uint64_t count,
                                             const RegressionOptions& options = {});
/// Under one seed, and in this process.
RegressionResult run_regression(const WorldType& world, const Scenario& scenario,
                                std::uint64_t seed, const RegressionOptions& options = {});

/// Takes the results of one scenario under several seeds, and keeps as untested only what no seed
/// tested. A result that was inconclusive for no other reason becomes a pass.
void pool_seeds(std::span<RegressionResult> results);

}  // namespace stalemate::sim
