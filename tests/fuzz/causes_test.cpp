// A shrunk finding keeps to its own cause, and findings with one cause are grouped.
#include "stalemate/fuzz/causes.hpp"

#include <gmock/gmock.h>

#include "stalemate/fuzz/shrink.hpp"
#include "stalemate/sim/plan/scenario_file.hpp"
#include "stalemate/sim/stage.hpp"
#include "support/built_in_world.hpp"
#include "support/lease_world.hpp"
#include "support/play.hpp"

namespace stalemate::fuzz {
namespace {

using testing::ElementsAre;
using testing::Pair;

Shrunk shrunk_case(const std::string& file, const std::vector<std::string>& more_defects = {}) {
  sim::Scenario scenario = sim::read_scenario(STALEMATE_SOURCE_DIR "/tests/fuzz/shrinking/" + file,
                                              test::built_in_world());
  scenario.defects.insert(scenario.defects.end(), more_defects.begin(), more_defects.end());
  sim::Runner runner(test::built_in_world(), {.isolated = false});
  const sim::RunOptions options = sim::options_of(scenario);
  const sim::RunResult result = runner.run(scenario.plan, options);
  return shrink_failure(runner, {scenario.plan, failures_of(result).at(0)}, result.events,
                        {options});
}

TEST(AShrunkFinding, HasNoFaultThatOnlyPassesTimeAndNoIdleDefect) {
  for (const auto& [file, defect] :
       {std::pair("crash-only-passes-time.yaml", "cleanup-from-current-spec"),
        std::pair("partition-only-passes-time.yaml", "health-timer-survives-failure")}) {
    const Shrunk shrunk = shrunk_case(file);
    EXPECT_THAT(shrunk.defects, ElementsAre(defect));
    for (const sim::Step& step : shrunk.best.plan.steps)
      EXPECT_NE(step.verb->kind, sim::Verb::Kind::fault) << file << ": " << to_text(step);
  }
}

TEST(AShrunkFinding, StillHasItsOwnBugAndNotAnotherWithTheSameSymptom) {
  const Shrunk shrunk = shrunk_case("swaps-the-bug.yaml", {"health-missing-checks-pass"});
  EXPECT_THAT(shrunk.defects, ElementsAre("health-timer-survives-failure"));
  EXPECT_TRUE(shows(sim::run(test::built_in_world(), shrunk.best.plan, {shrunk.defects}),
                    shrunk.best.failure.symptom));
}

Finding finding_of(const std::string& invariant, const std::string& scenario) {
  const Symptom symptom{invariant, "wrong"};
  return {
      .id = finding_id(symptom), .failure = {symptom}, .scenario_text = "version: 1\n" + scenario};
}

TEST(Findings, HaveOneCauseIfTheScenarioOfOneAlsoShowsTheOther) {
  sim::WorldType world = toy::make_lease_world();
  const auto wrong_if_any = [&world](const char* table) {
    return [&world, table](sim::Stage& stage, sim::Referee& referee) {
      if (!world.find_table(table)->rows(stage).empty()) referee.report({"wrong"});
    };
  };
  world.check_at_rest("no-stamp", "", wrong_if_any("stamps"));
  world.check_at_rest("no-claim", "", wrong_if_any("claims"));
  world.check_at_rest("none-observed", "", wrong_if_any("observed"));
  const std::vector findings{finding_of("no-claim", "steps: [want: {lease: a}]"),
                             finding_of("no-stamp", "steps: [stamp: {name: a}]"),
                             finding_of("none-observed", "steps: [want: {lease: b}]")};
  sim::Runner runner(world);
  EXPECT_THAT(group_by_cause(runner, findings), ElementsAre(Pair(findings[2].id, findings[0].id)));
}

TEST(Findings, HaveOneCauseIfTheyNeedTheSameDefect) {
  const std::vector findings{finding_of("a", "defects: [server-forgets-grants]\nsteps: []"),
                             finding_of("b", "defects: [observer-never-reconnects]\nsteps: []"),
                             finding_of("c", "defects: [server-forgets-grants]\nsteps: []")};
  sim::Runner runner(toy::lease_world());
  EXPECT_THAT(group_by_cause(runner, findings), ElementsAre(Pair(findings[2].id, findings[0].id)));
}

}  // namespace
}  // namespace stalemate::fuzz
