#pragma once

#include <optional>
#include <string>
#include <vector>

#include "campaign/cause.hpp"

namespace stalemate::fuzz {

/// One failure of one run.
struct FailureReport {
  std::string id;
  Failure failure;
  Shape shape_before_shrinking;
  /// This and the rest are empty if the known shapes explain the failure.
  std::string scenario_text;
  std::uint64_t steps = 0;
  Shape shape;
};

/// What a worker tells its parent about one run. Both are one program, so it needs no version.
struct RunReport {
  std::uint64_t run = 0;
  /// Another report of this run will follow, unless the worker dies while it shrinks.
  bool provisional = false;
  std::uint64_t events = 0;
  std::uint64_t steps = 0;
  double simulated_s = 0;
  double search_cpu_s = 0;
  // Indexes into the world's probes, invariants and verbs.
  std::vector<std::size_t> probes;
  std::vector<std::size_t> premises;
  std::vector<std::size_t> faults;
  bool inconclusive = false;
  bool twin_compared = false;
  bool repeated = false;
  /// Given for a worker's first few inconclusive runs.
  std::string inconclusive_text;
  std::vector<FailureReport> failures;
};

inline constexpr std::size_t inconclusive_plans_kept = 5;

std::string encode(RunReport report);
/// Takes one report off the front of `bytes`. Empty if there is not yet a whole one.
std::optional<RunReport> take_report(std::string_view& bytes);

}  // namespace stalemate::fuzz
