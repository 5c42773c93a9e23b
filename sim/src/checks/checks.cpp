// run(): one run, and then the checks that compare it with others.
#include <optional>

#include "checks/determinism.hpp"
#include "checks/twin.hpp"
#include "run/run_once.hpp"

namespace stalemate::sim {

RunOptions options_of(const Scenario& scenario) {
  return {
      .defects = scenario.defects, .skipped_invariants = scenario.skip, .checks = scenario.checks};
}

std::string_view oracle_of(std::string_view invariant) {
  if (invariant == twin_alarm) return "twin";
  if (invariant == nondeterminism) return "determinism";
  return invariant == escaped_exception ? "exception" : "invariant";
}

RunResult run(const WorldType& world, const Plan& plan, const RunOptions& options) {
  std::optional<Twin> twin;
  if (options.checks.twin) twin.emplace(world, plan, options);
  RunResult result = twin ? twin->run_with_faults() : run_once(world, plan, options);
  if (options.checks.determinism && result.inconclusive.empty()) {
    result.repeated = true;
    if (auto difference = find_nondeterminism(world, plan, options)) {
      result.violations.push_back(std::move(*difference));
    }
  }
  if (twin) twin->judge(result);
  return result;
}

}  // namespace stalemate::sim
