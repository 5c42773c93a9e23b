#include "nights/acceptance.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "nights/recheck.hpp"
#include "shrink/shape.hpp"
#include "stalemate/fuzz/shrink.hpp"
#include "stalemate/sim/plan/scenario_file.hpp"

namespace stalemate::fuzz {
namespace {

/// The accepted scenarios of one finding, as they behave tonight.
class AcceptedCause {
 public:
  AcceptedCause(sim::Runner& runner, const Symptom& symptom, const std::vector<std::string>& texts,
                const std::vector<std::string>& defects)
      : runner_(runner), symptom_(symptom) {
    for (const std::string& text : texts) {
      std::optional<sim::Scenario> scenario = parse_saved(text, runner.world());
      if (!scenario) continue;
      std::vector<std::string> its_defects = std::exchange(scenario->defects, defects);
      const Traits traits = traits_of(scenario->plan);
      if (std::ranges::count(ways_, Way{traits, its_defects}) > 0) continue;
      // One that passes now had a cause that is gone, and so explains nothing.
      const std::optional<FailingPlan> failing = first_failure(*scenario);
      if (!failing) continue;
      ways_.push_back({traits, its_defects});
      // The campaign that saved it may have had no budget to shrink it.
      ways_.push_back({traits_of(shrunk(*scenario, *failing)), std::move(its_defects)});
    }
  }

  bool still_fails() const { return !ways_.empty(); }

  bool covers(const sim::Scenario& scenario) {
    const std::vector<Traits> known = ways_that_apply(scenario);
    if (is_explained(traits_of(scenario.plan), known)) return true;
    const std::optional<FailingPlan> failing = first_failure(scenario);
    return failing && is_explained(traits_of(shrunk(scenario, *failing)), known);
  }

 private:
  struct Way {
    Traits traits;
    /// Those that were on when it was accepted.
    std::vector<std::string> defects;

    bool operator==(const Way&) const = default;
  };

  /// The ways to one cause combine, so that a later night seldom has only the very same ones. A
  /// plan must have all that one of them has, and nothing that none of them has.
  static bool is_explained(const Traits& traits, const std::vector<Traits>& known) {
    Traits unexplained = traits;
    bool has_a_whole_way = false;
    for (const Traits& way : known) {
      has_a_whole_way = has_a_whole_way || std::ranges::includes(traits, way);
      for (const std::string& trait : way) unexplained.erase(trait);
    }
    return has_a_whole_way && unexplained.empty();
  }

  /// A plan that needs a defect which was off at the time has another cause, whatever its shape.
  std::vector<Traits> ways_that_apply(const sim::Scenario& scenario) {
    std::map<std::vector<std::string>, bool> fails_with{{scenario.defects, true}};
    std::vector<Traits> known;
    for (const Way& way : ways_) {
      if (!fails_with.contains(way.defects)) {
        sim::Scenario as_then = scenario;
        as_then.defects = way.defects;
        fails_with[way.defects] = first_failure(as_then).has_value();
      }
      if (fails_with[way.defects]) known.push_back(way.traits);
    }
    return known;
  }

  std::optional<FailingPlan> first_failure(const sim::Scenario& scenario) {
    std::optional<FailingPlan> failing;
    runner_.run_seeds(scenario.plan, sim::options_of(scenario), recheck_seeds,
                      [&](std::uint64_t seed, const sim::RunResult& result) {
                        if (const auto failure = find_failure(result, symptom_)) {
                          failing = {{scenario.plan.world, seed, scenario.plan.steps}, *failure};
                        }
                        return !failing && result.inconclusive.empty();
                      });
    return failing;
  }

  sim::Plan shrunk(const sim::Scenario& scenario, const FailingPlan& failing) {
    if (symptom_.invariant == worker_hang) return failing.plan;
    return shrink_failure(runner_, failing, 0, {sim::options_of(scenario)}).best.plan;
  }

  sim::Runner& runner_;
  const Symptom& symptom_;
  std::vector<Way> ways_;
};

}  // namespace

std::optional<std::string> find_other_cause(sim::Runner& runner, const Finding& finding,
                                            const std::vector<std::string>& accepted,
                                            const std::vector<std::string>& defects) {
  std::optional<AcceptedCause> cause;
  for (const auto& [file, text] : finding.scenarios()) {
    if (std::ranges::count(accepted, text) > 0) continue;
    if (!cause) cause.emplace(runner, finding.failure.symptom, accepted, defects);
    if (!cause->still_fails()) {
      return "the scenarios that were accepted no longer fail so, and this has another cause";
    }
    const std::optional<sim::Scenario> scenario = parse_saved(text, runner.world());
    if (scenario && cause->covers(*scenario)) continue;
    return fmt::format("{} is another way to it than those that were accepted", file.string());
  }
  return std::nullopt;
}

}  // namespace stalemate::fuzz
