#include <gmock/gmock.h>

#include "support/mirror_world.hpp"
#include "support/play.hpp"

namespace stalemate::sim {
namespace {

class FaultFreeTwin : public testing::Test {
 protected:
  RunResult run_steps(const std::string& steps, std::vector<std::string> defects = {}) const {
    return test::play(world, "steps: [" + steps + "]",
                      {.defects = std::move(defects), .checks = {.twin = true}});
  }
  Table& table(std::string_view name) {
    return *std::ranges::find(world.tables, name, &Table::name);
  }

  WorldType world = toy::make_mirror_world();
  const std::string failed_put = "fail-calls: {process: source, times: 1}, put: {value: a}";
  const std::string skipped_value =
      "fail-calls: {process: source}, put: {value: a}, wait: 2s, put: {value: b}";
};

TEST_F(FaultFreeTwin, RaisesAnAlarmWhenAFaultChangesTheStateAtRest) {
  EXPECT_EQ(run_steps(failed_put).twin, TwinVerdict::agrees);

  const RunResult result = run_steps(failed_put, {"gives-up"});
  EXPECT_EQ(result.twin, TwinVerdict::differs);
  ASSERT_EQ(result.violations.size(), 1);
  EXPECT_EQ(oracle_of(result.violations[0].invariant), "twin");
  EXPECT_EQ(result.violations[0].expected, "{value: a}, as without the faults");
}

TEST_F(FaultFreeTwin, LeavesOutAColumnThatDiffersBetweenSeeds) {
  EXPECT_EQ(run_steps("lose-replies: {process: source, times: 1}, put: {value: a}").twin,
            TwinVerdict::agrees);
}

TEST_F(FaultFreeTwin, ComparesAHistoryOnlyAlongTheSamePath) {
  EXPECT_EQ(run_steps(skipped_value).twin, TwinVerdict::agrees);
  table("mirrored").twin = TwinRole::ignored;
  EXPECT_EQ(run_steps(failed_put, {"gives-up"}).twin, TwinVerdict::differs);
  table("seen").twin = TwinRole::state;
  EXPECT_EQ(run_steps(skipped_value).twin, TwinVerdict::differs);
}

TEST_F(FaultFreeTwin, DoesNotApplyWhenALateAnswerDiffers) {
  table("seen").twin = TwinRole::answer;
  EXPECT_EQ(run_steps(failed_put, {"gives-up"}).twin, TwinVerdict::not_applicable);
}

TEST_F(FaultFreeTwin, DoesNotApplyUnlessTheRequestsFaredAlikeAndTheFaultsEnded) {
  for (const std::string& steps : std::vector<std::string>{
           "put: {value: a}", "crash: {process: source}, put: {value: a}",
           "fail-calls: {process: source, outlast-settle: true}, put: {value: a}",
           "duplicate: {percent: 100}, put: {value: a}",
           ("fail-calls: {process: source}, put: {value: a, background: true}, "
            "put: {value: b, background: true}")}) {
    const RunResult result = run_steps(steps, {"gives-up"});
    EXPECT_EQ(result.twin, TwinVerdict::not_applicable) << steps;
    EXPECT_EQ(result.outcome(), Outcome::pass) << steps;
  }
  std::ranges::find(world.verbs, "fail-calls", &Verb::name)->heals = false;
  EXPECT_EQ(run_steps(failed_put, {"gives-up"}).twin, TwinVerdict::not_applicable);
}

}  // namespace
}  // namespace stalemate::sim
