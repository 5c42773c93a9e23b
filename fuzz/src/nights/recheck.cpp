#include "nights/recheck.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "stalemate/fuzz/shrink.hpp"
#include "stalemate/sim/plan/scenario_file.hpp"

namespace stalemate::fuzz {
namespace {

Finding as_finding(sim::Scenario scenario, const FailingPlan& failing) {
  const std::size_t steps_before = scenario.plan.steps.size();
  scenario.about = failing.failure.message;
  scenario.plan = failing.plan;
  return {.id = finding_id(failing.failure.symptom),
          .failure = failing.failure,
          .steps = failing.plan.steps.size(),
          .steps_before_shrinking = steps_before,
          .scenario_text = sim::print_scenario(scenario)};
}

/// A fault that strikes under only some seeds still tests something.
bool every_fault_struck(const sim::Plan& plan, const std::set<std::size_t>& struck) {
  const auto is_fault = [](const sim::Step& step) {
    return step.verb->kind == sim::Verb::Kind::fault;
  };
  return std::ranges::count_if(plan.steps, is_fault) == std::ssize(struck);
}

}  // namespace

Recheck recheck(sim::Runner& runner, const std::string& id, const std::string& scenario_text,
                const std::vector<std::string>& defects) {
  std::optional<sim::Scenario> scenario = parse_saved(scenario_text, runner.world());
  if (!scenario) return {};
  scenario->defects = defects;
  const sim::RunOptions options = sim::options_of(*scenario);

  std::map<std::string, FailingPlan> failing;
  std::set<std::size_t> struck;
  bool all_conclusive = true;
  const auto take = [&](std::uint64_t seed, const sim::RunResult& result) {
    for (const Failure& failure : failures_of(result)) {
      failing.insert({finding_id(failure.symptom),
                      {{scenario->plan.world, seed, scenario->plan.steps}, failure}});
    }
    struck.insert(result.faults_in_effect.begin(), result.faults_in_effect.end());
    all_conclusive = all_conclusive && result.inconclusive.empty();
    // A run that is not conclusive is slow as a rule, and one is enough to keep it from `fixed`.
    return all_conclusive && !failing.contains(id);
  };
  runner.run_seeds(scenario->plan, options, recheck_seeds, take);

  Recheck verdict;
  for (const auto& [its_id, plan] : failing) {
    // It was shrunk for its own symptom, and not for another.
    const bool keeps_its_steps = its_id == id || plan.failure.symptom.invariant == worker_hang;
    verdict.findings.push_back(as_finding(
        *scenario, keeps_its_steps ? plan : shrink_failure(runner, plan, 0, {options}).best));
  }
  if (!failing.empty()) {
    verdict.status = failing.contains(id) ? FindingStatus::known : FindingStatus::superseded;
  } else if (all_conclusive) {
    verdict.status =
        every_fault_struck(scenario->plan, struck) ? FindingStatus::fixed : FindingStatus::stale;
  }
  return verdict;
}

std::optional<sim::Scenario> parse_saved(const std::string& text, const sim::WorldType& world) try {
  return sim::parse_scenario(text, world);
} catch (const sim::InputError&) {
  return std::nullopt;
}

}  // namespace stalemate::fuzz
