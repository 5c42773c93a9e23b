// run(): one run, and then the checks that compare it with others.
#include <algorithm>
#include <optional>

#include "checks/determinism.hpp"
#include "checks/twin.hpp"
#include "run/expectation.hpp"

namespace stalemate::sim {

namespace {

bool had_a_judge(const Plan& plan, const RunResult& result) {
  const auto expects = [](const Step& step) {
    return expectation_in(step) != nullptr ||
           (step.verb->kind == Verb::Kind::request && step.args["answer"].given());
  };
  return result.judged || result.repeated || result.twin == TwinVerdict::agrees ||
         !result.violations.empty() || std::ranges::any_of(plan.steps, expects);
}

}  // namespace

RunOptions options_of(const Scenario& scenario) {
  return {.defects = scenario.defects,
          .skipped_invariants = scenario.skip,
          .checks = scenario.checks,
          .end_lasting_faults = true};
}

std::string_view oracle_of(std::string_view invariant) {
  if (invariant == twin_alarm) return "twin";
  if (invariant == nondeterminism) return "determinism";
  return invariant == escaped_exception ? "exception" : "invariant";
}

RunResult run(const WorldType& world, const Plan& plan, const RunOptions& options) {
  std::optional<Twin> twin;
  // A world with an outside program has a twin of its own, which is always on.
  if (options.checks.twin && !world.run_with_program) twin.emplace(world, plan, options);
  RunResult result = twin ? twin->run_with_faults() : run_once(world, plan, options);
  if (options.checks.determinism && result.inconclusive.empty()) {
    result.repeated = true;
    std::optional<Violation> difference = find_nondeterminism(world, plan, options);
    // A campaign goes on searching such a program. A scenario that asks for the check is failed.
    if (difference && result.program && !options.audit) {
      result.program->escapes.emplace("a run took another course when it was repeated");
    } else if (difference) {
      result.violations.push_back(std::move(*difference));
    }
  }
  if (twin) twin->judge(result);
  if (options.audit && !plan.steps.empty() && !had_a_judge(plan, result)) {
    result.untested.push_back({.text = twin
                                           ? "nothing was checked: there is no expectation, no "
                                             "invariant had anything to check, and the fault-free "
                                             "twin did not apply"
                                           : "nothing was checked: there is no expectation, and no "
                                             "invariant had anything to check"});
  }
  return result;
}

}  // namespace stalemate::sim
