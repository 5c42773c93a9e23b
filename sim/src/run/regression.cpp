#include "stalemate/sim/regression.hpp"

#include <algorithm>

#include "stalemate/sim/world_type.hpp"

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

void worsen(RegressionResult& result, Outcome outcome) {
  result.outcome = std::min(result.outcome, outcome);
}

void fold_in_catch(RegressionResult& result, const std::string& defect, const RunResult& guarded) {
  keep_common(result.untested, guarded.untested);
  if (!guarded.violations.empty()) return;
  if (guarded.inconclusive.empty()) {
    result.uncaught.push_back(defect);
    worsen(result, Outcome::uncaught);
  } else {
    result.run.inconclusive = "with " + defect + " on, " + guarded.inconclusive;
    worsen(result, Outcome::inconclusive);
  }
}

void check_catches(Runner& runner, const Scenario& scenario, const Plan& plan,
                   std::vector<RegressionResult>& results) {
  const auto is_settled = [](const RegressionResult& result) {
    return result.outcome == Outcome::violation || result.run.aborted;
  };
  if (std::ranges::all_of(results, is_settled)) return;
  for (const std::string& defect : scenario.catches) {
    RunOptions with_defect = options_of(scenario);
    with_defect.defects.push_back(defect);
    // A fault may be aimed at a call that only the defect makes.
    with_defect.audit = std::ranges::any_of(
        results, [](const RegressionResult& result) { return !result.untested.empty(); });
    runner.run_seeds(plan, with_defect, results.size(),
                     [&](std::uint64_t seed, const RunResult& guarded) {
                       RegressionResult& result = results[seed - plan.seed];
                       if (!is_settled(result)) fold_in_catch(result, defect, guarded);
                       return true;
                     });
  }
}

std::vector<RegressionResult> run_seeds(Runner& runner, const Plan& plan, const RunOptions& options,
                                        std::uint64_t count, bool strict) {
  std::vector<RegressionResult> results;
  runner.run_seeds(plan, options, count, [&](std::uint64_t seed, RunResult run) {
    const Outcome outcome = run.outcome();
    RegressionResult& result = results.emplace_back(seed, outcome, std::move(run));
    if (strict && !result.run.warnings.empty()) worsen(result, Outcome::failed_expectation);
    if (outcome != Outcome::violation && result.run.inconclusive.empty()) {
      result.untested = result.run.untested;
    }
    return true;
  });
  return results;
}

/// With a second core, the repeat then costs no time. Two copies of a program may disturb each
/// other, though, so this returns nothing unless both took the same course.
std::vector<RegressionResult> run_beside_its_repeat(Runner& runner, const Plan& plan,
                                                    const RunOptions& options, bool strict) {
  const auto repeat = runner.start(plan, options);
  std::vector<RegressionResult> results = run_seeds(runner, plan, options, 1, strict);
  const RunResult& first = results.front().run;
  if (!first.program || !first.inconclusive.empty() || !first.program->escapes.empty()) return {};
  const std::optional<RunResult> again = repeat();
  if (!again || again->trace_hash != first.trace_hash) return {};
  results.front().repeats = {1, again->outcome() < Outcome::inconclusive ? 1U : 0U};
  return results;
}

/// A failure counts even if only a repeat shows it.
void repeat_program(Runner& runner, Plan plan, RunOptions options, RegressionResult& result) {
  if (!result.run.program || !result.run.inconclusive.empty()) return;
  plan.seed = result.seed;
  options.trace = nullptr;
  std::optional<RunResult> failure;
  result.repeats = runner.repeat(plan, options, result.run, [&](const RunResult& again) {
    const bool fails = again.outcome() < Outcome::inconclusive;
    if (fails && !failure) failure = again;
    return fails;
  });
  if (!failure || failure->outcome() >= result.outcome) return;
  result.outcome = failure->outcome();
  result.run = std::move(*failure);
  result.untested.clear();
}

}  // namespace

std::vector<RegressionResult> run_regression(Runner& runner, const Scenario& scenario,
                                             std::uint64_t first_seed, std::uint64_t count,
                                             const RegressionOptions& options) {
  Plan plan = scenario.plan;
  plan.seed = first_seed;
  RunOptions own = options_of(scenario);
  if (options.defects) own.defects = *options.defects;
  own.trace = options.trace;
  own.on_built = options.on_built;
  own.earlier_trace = options.earlier_trace;
  own.audit = true;
  const bool repeats = runner.world().run_with_program && options.repeats_program;
  std::vector<RegressionResult> results;
  if (repeats && count == 1) results = run_beside_its_repeat(runner, plan, own, options.strict);
  if (results.empty()) {
    results = run_seeds(runner, plan, own, count, options.strict);
    const auto worst = std::ranges::min_element(results, {}, &RegressionResult::outcome);
    if (repeats) repeat_program(runner, plan, own, results.front());
    if (repeats && worst != results.begin()) repeat_program(runner, plan, own, *worst);
  }
  if (!options.defects && !runner.world().run_with_program)
    check_catches(runner, scenario, plan, results);
  for (RegressionResult& result : results) {
    if (!result.run.program || scenario.catches.empty()) continue;
    result.run.program->notes.emplace_back(
        "the file's catches are about the built-in processes, and were not checked");
  }
  for (RegressionResult& result : results) {
    if (!result.untested.empty()) worsen(result, Outcome::inconclusive);
  }
  return results;
}

RegressionResult run_regression(const WorldType& world, const Scenario& scenario,
                                std::uint64_t seed, const RegressionOptions& options) {
  Runner runner(world, {.isolated = false});
  return std::move(run_regression(runner, scenario, seed, 1, options).front());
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
