// What a run concludes: violations, premises, probes, budgets, and `catches`.
#include <gmock/gmock.h>

#include "stalemate/sim/regression.hpp"
#include "stalemate/sim/stage.hpp"
#include "support/lease_service.hpp"
#include "support/lease_world.hpp"
#include "support/play.hpp"

namespace stalemate::sim {
namespace {

using test::complaints;
using test::play;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using toy::lease_world;

constexpr std::string_view contended_crash = R"(
steps:
  - want: {worker: worker-0, lease: a}
  - wait: 100ms
  - crash: {process: server, for: 100ms}
  - wait: 200ms
  - want: {worker: worker-1, lease: a}
  - wait: 1s
  - expect: {table: claims, count: 1})";

TEST(Verdicts, ASoundWorldPassesAndCountsItsProbesAndPremises) {
  const RunResult result = play(lease_world(), contended_crash);
  EXPECT_EQ(complaints(result), "");
  EXPECT_EQ(result.outcome(), Outcome::pass);
  EXPECT_THAT(result.probes, ElementsAre(&toy::lease_recovered, &toy::lease_refused));
  EXPECT_THAT(result.premises_held, ElementsAre(0, 1));
  EXPECT_THAT(result.faults_in_effect, ElementsAre(2));
}

TEST(Verdicts, AnEmptyPlanHoldsNoPremise) {
  const RunResult result = play(lease_world(), "steps: []");
  EXPECT_EQ(complaints(result), "");
  EXPECT_THAT(result.premises_held, IsEmpty());
  EXPECT_THAT(result.probes, IsEmpty());
}

TEST(Verdicts, AViolationEndsTheRunWithItsEvent) {
  const RunResult result = play(lease_world(), contended_crash, {{"server-forgets-grants"}});
  ASSERT_EQ(result.violations.size(), 1U);
  const Violation& violation = result.violations.front();
  EXPECT_EQ(result.outcome(), Outcome::violation);
  EXPECT_EQ(violation.invariant, "one-holder");
  EXPECT_EQ(violation.event, result.events);
  EXPECT_EQ(violation.at.time_since_epoch(), result.simulated);
  EXPECT_EQ(violation.message(),
            "two workers hold one lease (claims worker-0/a; claims worker-1/a): "
            "expected only worker-0, but found worker-1 too");
  EXPECT_THAT(result.misses, IsEmpty()) << "the expectation after it must not run";
}

TEST(Verdicts, TheImpliedSettleChecksWhatMustHoldAtRest) {
  const RunResult result = play(lease_world(), R"(
    defects: [observer-never-reconnects]
    steps:
      - break-streams: {process: observer}
      - want: {lease: a}
      - want: {lease: b})");
  ASSERT_EQ(result.violations.size(), 1U) << "one report for each invariant";
  EXPECT_EQ(result.violations.front().invariant, "observer-agrees");
}

TEST(Verdicts, ASpentBudgetIsInconclusive) {
  const RunResult result = play(lease_world(), contended_crash, {.event_budget = 20});
  EXPECT_EQ(result.outcome(), Outcome::inconclusive);
  EXPECT_EQ(result.inconclusive, "the budget of 20 events was spent");
  EXPECT_FALSE(result.harness_failed);
}

TEST(Verdicts, AFailedAssertionInATaskIsTheHarnessFailing) {
  const auto sabotage = [](Stage& stage) {
    stage.simulation().feed().on_change<toy::Claim>(
        [](const auto& change) { STALEMATE_ASSERT(change.after == nullptr); });
  };
  const RunResult result = play(lease_world(), contended_crash, {.on_built = sabotage});
  EXPECT_EQ(result.outcome(), Outcome::inconclusive);
  EXPECT_TRUE(result.harness_failed);
  EXPECT_THAT(result.inconclusive, HasSubstr("change.after == nullptr"));
}

RegressionResult regress(const std::string& heading, std::string_view steps,
                         const RegressionOptions& options = {}) {
  const Scenario scenario = test::scenario_of(lease_world(), heading + std::string(steps));
  return run_regression(lease_world(), scenario, 7, options);
}

TEST(Catches, PassWhenTheDefectBreaksAnInvariant) {
  const RegressionResult result = regress("catches: [server-forgets-grants]", contended_crash);
  EXPECT_EQ(result.outcome, Outcome::pass);
  EXPECT_EQ(result.seed, 7U);
}

TEST(Catches, AFailedExpectationIsNotEnough) {
  constexpr std::string_view steps = R"(
steps:
  - want: {lease: a}
  - wait: 100ms
  - drop: {lease: a}
  - crash: {process: server, for: 100ms}
  - wait: 3s
  - expect: {table: observed, count: 1})";
  const std::string heading = "catches: [server-forgets-grants]";
  EXPECT_EQ(regress(heading, steps, {{{"server-forgets-grants"}}}).outcome,
            Outcome::failed_expectation);
  const RegressionResult result = regress(heading, steps);
  EXPECT_EQ(result.outcome, Outcome::uncaught);
  EXPECT_THAT(result.uncaught, ElementsAre("server-forgets-grants"));
}

TEST(Catches, GivenDefectsReplaceTheFilesAndSkipThem) {
  const std::string heading =
      "defects: [server-forgets-grants]\ncatches: [observer-never-reconnects]";
  EXPECT_EQ(regress(heading, contended_crash).outcome, Outcome::violation);
  EXPECT_EQ(regress(heading, contended_crash, {std::vector<std::string>()}).outcome, Outcome::pass);
}

TEST(Catches, StrictFailsOnAWarning) {
  constexpr std::string_view steps = "steps: [stamp: {name: a}, drop: {lease: a}]";
  EXPECT_EQ(regress("", steps).outcome, Outcome::pass);
  EXPECT_EQ(regress("", steps, {.strict = true}).outcome, Outcome::failed_expectation);
}

}  // namespace
}  // namespace stalemate::sim
