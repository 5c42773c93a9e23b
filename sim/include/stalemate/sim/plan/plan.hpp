#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "stalemate/sim/plan/value.hpp"

namespace stalemate::sim {

struct Verb;
struct WorldType;

struct Step {
  const Verb* verb = nullptr;
  /// Only what was given; defaults are filled in when the step runs.
  Value args = Value::record();

  bool operator==(const Step&) const = default;
};

/// All that decides a run, apart from the defects. Engines see no more than this.
struct Plan {
  Value world = Value::record();
  std::uint64_t seed = 1;
  std::vector<Step> steps;

  bool operator==(const Plan&) const = default;
};

/// The checks that need further runs of a plan.
struct Checks {
  /// Compare the state at rest with that of the same requests without the faults.
  bool twin = false;
  /// Repeat the run, and compare the events.
  bool determinism = false;

  bool operator==(const Checks&) const = default;
};

/// A plan with what its file says about it.
struct Scenario {
  std::string name;
  std::string about;
  std::string source;
  std::vector<std::string> defects;
  std::vector<std::string> catches;
  /// Invariants that are not checked.
  std::vector<std::string> skip;
  Plan plan;
  /// Patches that it guards against, by name. A run cannot apply one, so it only carries these.
  std::vector<std::string> catches_mutants;

  Checks checks;

  bool operator==(const Scenario&) const = default;
};

/// Checks a plan as the reader would, and puts its fields in declared order. Throws InputError.
Plan conform(const Plan& plan, const WorldType& world);

/// One line, as a scenario file has it.
std::string to_text(const Step& step);

}  // namespace stalemate::sim
