// Every file in scenarios/ passes with no warning, and catches the defects that it says it does.
#include <gmock/gmock.h>

#include "stalemate/sim/plan/scenario_file.hpp"
#include "stalemate/sim/regression.hpp"
#include "support/built_in_world.hpp"
#include "support/play.hpp"

namespace stalemate::sim {
namespace {

using test::built_in_world;

std::vector<std::filesystem::path> scenario_files() {
  return find_scenario_files(STALEMATE_SOURCE_DIR "/scenarios");
}

// This one is not a file, because its warning is the point.
TEST(Settling, AProcessThatComesBackTriggersNoWaitingFault) {
  const RunResult result = test::play(built_in_world(), R"(
world: {clusters: {dc1: {agents: [n1]}}}
steps:
  - run-job: {job: web, min-healthy: 1s, deadline: 8s}
  - crash: {process: n1-client}
  - crash: {process: scheduler, after: {process: n1-client}}
  - settle
  - expect: {table: deployments, where: {status: successful}, count: 1})");
  EXPECT_EQ(test::complaints(result),
            "warning at step 3: crash never started: the call in 'after' did not come\n");
}

class Scenarios : public ::testing::TestWithParam<std::filesystem::path> {};

TEST_P(Scenarios, PassAndPrintAsTheyRead) {
  const Scenario scenario = read_scenario(GetParam(), built_in_world());
  for (std::uint64_t seed = scenario.plan.seed; seed < scenario.plan.seed + 3; ++seed) {
    const RegressionResult result = run_regression(built_in_world(), scenario, seed);
    EXPECT_EQ(test::complaints(result.run), "") << "seed " << seed;
    EXPECT_EQ(result.outcome, Outcome::pass) << "seed " << seed;
  }
  EXPECT_TRUE(parse_scenario(print_scenario(scenario), built_in_world()) == scenario);
}

INSTANTIATE_TEST_SUITE_P(
    Files, Scenarios, ::testing::ValuesIn(scenario_files()), [](const auto& file) {
      const auto folder = std::filesystem::path(STALEMATE_SOURCE_DIR) / "scenarios";
      return test::test_name(file.param.lexically_relative(folder).replace_extension());
    });

}  // namespace
}  // namespace stalemate::sim
