#pragma once

#include "stalemate/fuzz/storage/summary.hpp"
#include "stalemate/sim/runner/runner.hpp"

namespace stalemate::fuzz {

inline constexpr std::uint64_t recheck_seeds = 200;

/// What has become of one saved scenario.
struct Recheck {
  /// `known` if it still fails as it did, and otherwise one of the statuses after that one.
  FindingStatus status = FindingStatus::untested;
  /// Each way in which it fails, with a count of zero.
  std::vector<Finding> findings;
};

/// Empty if it no longer parses.
std::optional<sim::Scenario> parse_saved(const std::string& text, const sim::WorldType& world);

/// Runs a scenario of the finding `id` under many seeds, with `defects` in place of its own.
Recheck recheck(sim::Runner& runner, const std::string& id, const std::string& scenario_text,
                const std::vector<std::string>& defects);

}  // namespace stalemate::fuzz
