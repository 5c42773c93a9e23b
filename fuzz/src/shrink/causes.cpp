#include "stalemate/fuzz/causes.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "nights/recheck.hpp"
#include "stalemate/sim/world_type.hpp"

namespace stalemate::fuzz {
namespace {

constexpr std::uint64_t seeds_for_symptoms = 8;
constexpr int most_invariants_skipped = 4;

/// The IDs of all the violations that the scenario shows, as one invariant after another is
/// skipped.
std::set<std::string> symptoms_of(sim::Runner& runner, const sim::Scenario& scenario) {
  std::set<std::string> ids;
  sim::RunOptions options = sim::options_of(scenario);
  options.checks.determinism = false;
  for (int round = 0; round <= most_invariants_skipped; ++round) {
    std::set<std::string> broken;
    runner.run_seeds(scenario.plan, options, seeds_for_symptoms,
                     [&](std::uint64_t /*seed*/, const sim::RunResult& result) {
                       for (const sim::Violation& violation : result.violations) {
                         ids.insert(finding_id({violation.invariant, violation.what}));
                         broken.insert(violation.invariant);
                       }
                       return result.inconclusive.empty();
                     });
    for (const std::string& skipped : options.skipped_invariants) broken.erase(skipped);
    if (broken.empty()) break;
    options.skipped_invariants.insert(options.skipped_invariants.end(), broken.begin(),
                                      broken.end());
  }
  return ids;
}

}  // namespace

std::map<std::string, std::string> group_by_cause(sim::Runner& runner,
                                                  const std::vector<Finding>& findings) {
  // The general checks of an outside program give one finding for a cause by themselves.
  if (findings.size() < 2 || runner.world().run_with_program) return {};
  std::vector<std::size_t> first_of(findings.size());
  std::iota(first_of.begin(), first_of.end(), 0);
  const auto join = [&](std::size_t one, std::size_t other) {
    const auto [first, later] = std::minmax({first_of[one], first_of[other]});
    std::ranges::replace(first_of, later, first);
  };

  std::map<std::string, std::size_t> by_defect;
  for (std::size_t index = 0; index < findings.size(); ++index) {
    const Finding& finding = findings[index];
    const auto scenario = parse_saved(finding.scenario_text, runner.world());
    if (!scenario || !finding.failure.symptom.is_violation()) continue;
    const std::vector<std::string>& defects = scenario->defects;
    // One that was not shrunk still lists them all.
    if (defects.size() == 1)
      join(index, by_defect.try_emplace(defects.front(), index).first->second);
    if (!defects.empty()) continue;
    const std::set<std::string> shown = symptoms_of(runner, *scenario);
    for (std::size_t other = 0; other < findings.size(); ++other) {
      if (shown.contains(findings[other].id)) join(index, other);
    }
  }

  std::map<std::string, std::string> firsts;
  for (std::size_t index = 0; index < findings.size(); ++index) {
    if (first_of[index] != index) firsts[findings[index].id] = findings[first_of[index]].id;
  }
  return firsts;
}

}  // namespace stalemate::fuzz
