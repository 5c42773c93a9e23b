#include "stalemate/sim/regression.hpp"

#include <algorithm>

namespace stalemate::sim {

RegressionResult run_regression(const WorldType& world, const Scenario& scenario,
                                std::uint64_t seed, const RegressionOptions& options) {
  Plan plan = scenario.plan;
  plan.seed = seed;
  RegressionResult result{.seed = seed};
  RunOptions own = options_of(scenario);
  if (options.defects) own.defects = *options.defects;
  own.trace = options.trace;
  own.on_built = options.on_built;
  own.pacer = options.pacer;
  own.earlier_trace = options.earlier_trace;
  result.run = run(world, plan, own);
  result.outcome = result.run.outcome();
  const auto worsen = [&](Outcome outcome) { result.outcome = std::min(result.outcome, outcome); };
  if (options.strict && !result.run.warnings.empty()) worsen(Outcome::failed_expectation);
  if (options.defects || result.outcome == Outcome::violation) return result;

  for (const std::string& defect : scenario.catches) {
    RunOptions with_defect = options_of(scenario);
    with_defect.defects.push_back(defect);
    const RunResult guarded = run(world, plan, with_defect);
    if (!guarded.violations.empty()) continue;
    if (guarded.inconclusive.empty()) {
      result.uncaught.push_back(defect);
      worsen(Outcome::uncaught);
    } else {
      result.run.inconclusive = "with " + defect + " on, " + guarded.inconclusive;
      worsen(Outcome::inconclusive);
    }
  }
  return result;
}

}  // namespace stalemate::sim
