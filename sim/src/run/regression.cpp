#include "stalemate/sim/regression.hpp"

#include <algorithm>

namespace stalemate::sim {

namespace {

/// Leaves in `untested` only what `other` has too.
void keep_common(std::vector<Untested>& untested, const std::vector<Untested>& other) {
  std::erase_if(untested, [&](const Untested& one) {
    // A fault may never start under one seed, and start to no effect under another.
    return std::ranges::none_of(other, [&](const Untested& two) {
      return one.step == two.step && one.column == two.column && (one.step || one.text == two.text);
    });
  });
}

}  // namespace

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
  own.audit = true;
  result.run = run(world, plan, own);
  result.outcome = result.run.outcome();
  const auto worsen = [&](Outcome outcome) { result.outcome = std::min(result.outcome, outcome); };
  if (options.strict && !result.run.warnings.empty()) worsen(Outcome::failed_expectation);
  if (result.outcome == Outcome::violation) return result;
  if (result.run.inconclusive.empty()) result.untested = result.run.untested;

  for (const std::string& defect :
       options.defects ? std::vector<std::string>() : scenario.catches) {
    RunOptions with_defect = options_of(scenario);
    with_defect.defects.push_back(defect);
    // A fault may be aimed at a call that only the defect makes.
    with_defect.audit = !result.untested.empty();
    const RunResult guarded = run(world, plan, with_defect);
    keep_common(result.untested, guarded.untested);
    if (!guarded.violations.empty()) continue;
    if (guarded.inconclusive.empty()) {
      result.uncaught.push_back(defect);
      worsen(Outcome::uncaught);
    } else {
      result.run.inconclusive = "with " + defect + " on, " + guarded.inconclusive;
      worsen(Outcome::inconclusive);
    }
  }
  if (!result.untested.empty()) worsen(Outcome::inconclusive);
  return result;
}

void pool_seeds(std::span<RegressionResult> results) {
  if (results.empty()) return;
  std::vector<Untested> common = results.front().untested;
  for (const RegressionResult& result : results) keep_common(common, result.untested);
  for (RegressionResult& result : results) {
    keep_common(result.untested, common);
    if (result.outcome == Outcome::inconclusive && result.untested.empty() &&
        result.run.inconclusive.empty()) {
      result.outcome = Outcome::pass;
    }
  }
}

}  // namespace stalemate::sim
