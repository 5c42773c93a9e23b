// Allocation health and deployments, as Nomad's own were seen to act.
#include "stalemate/records/workloads.hpp"

#include <gmock/gmock.h>

#include "stalemate/sim/stage.hpp"
#include "support/built_in_world.hpp"
#include "support/play.hpp"

namespace stalemate::world {
namespace {

std::string on_two_agents(const std::string& steps, const sim::RunOptions& options = {}) {
  return test::complaints(test::play(test::built_in_world(),
                                     "world: {clusters: {dc1: {agents: [n1, n2]}}}\nsteps:" + steps,
                                     options));
}

/// Each verdict with its whole second, for a job that must be well for 3 s within 12 s.
std::string verdicts(const std::string& checks, const std::string& after = "settle",
                     const std::string& before = "wait: 0s") {
  std::string text;
  const auto listen = [&text](sim::Stage& stage) {
    stage.simulation().feed().on_change<core::Verdict>([&text, &stage](const auto& change) {
      const auto second = stage.simulation().now().time_since_epoch() / 1s;
      text += (text.empty() ? "" : ", ") + change.after->describe() + " at " +
              std::to_string(second) + "s";
    });
  };
  const std::string complaints = on_two_agents(
      " [" + before +
          ", run-job: {job: web, min-healthy: 3s, deadline: 12s, restarts: 1, checks: [" + checks +
          "]}, " + after + "]",
      {.on_built = listen});
  return text + complaints;
}

std::string set_alive(const std::string& status) {
  return "set-check: {job: web, check: alive, status: " + status + "}";
}

TEST(AllocationHealth, ComesAfterTheMinimumTime) {
  EXPECT_EQ(verdicts(""), "healthy at 3s");
  EXPECT_EQ(verdicts("name: alive, name: ready"), "healthy at 3s");
}

TEST(AllocationHealth, OnUpdateSaysWhichStatusesBlockUntilTheDeadline) {
  const auto under = [](const std::string& rule, const std::string& status) {
    return verdicts("{name: alive, on-update: " + rule + ", status: " + status + "}");
  };
  EXPECT_EQ(under("require_healthy", "warning"), "unhealthy at 12s");
  EXPECT_EQ(under("require_healthy", "critical"), "unhealthy at 12s");
  EXPECT_EQ(under("ignore_warnings", "warning"), "healthy at 3s");
  EXPECT_EQ(under("ignore_warnings", "critical"), "unhealthy at 12s");
  EXPECT_EQ(under("ignore", "critical"), "healthy at 3s");
}

TEST(AllocationHealth, AMissingCheckBlocksEvenIfItsStatusIsIgnored) {
  const std::string checks = "name: alive, {name: late, on-update: ignore}";
  EXPECT_EQ(
      verdicts(checks, "wait: 20s", "slow-check-registration: {agent: n1, delay: 5s, check: late}"),
      "healthy at 8s");
  EXPECT_EQ(verdicts(checks, "wait: 20s", "lose-check-registration: {agent: n1, check: late}"),
            "unhealthy at 12s");
}

TEST(AllocationHealth, AFlapInsideTheWindowStartsItAgain) {
  EXPECT_EQ(verdicts("name: alive",
                     "wait: 2s, " + set_alive("critical") + ", wait: 2s, " + set_alive("passing")),
            "healthy at 7s");
}

TEST(AllocationHealth, AFlapAfterTheVerdictChangesNothing) {
  EXPECT_EQ(verdicts("name: alive", "wait: 5s, " + set_alive("critical")), "healthy at 3s");
}

TEST(AllocationHealth, TheDeadlineCutsARunningWindowShort) {
  EXPECT_EQ(verdicts("{name: alive, status: critical}", "wait: 10s, " + set_alive("passing")),
            "unhealthy at 12s");
}

TEST(AllocationHealth, ARestartBeginsTheWaitAgainAndALastExitFailsAtOnceAndIsRescheduled) {
  const std::string exit = "wait: 2s, exit-task: {job: web}";
  EXPECT_THAT(verdicts("", exit), ::testing::MatchesRegex("healthy at [56]s"));
  EXPECT_EQ(verdicts("", exit + ", " + exit), "unhealthy at 4s, healthy at 37s");
}

TEST(AllocationHealth, FailedPollsAreNoEvidence) {
  EXPECT_EQ(
      verdicts("name: alive", "wait: 2s, fail-calls: {process: n1-client, op: list}, wait: 20s"),
      "unhealthy at 12s");
}

constexpr const char* first_version = R"(
    - run-job: {job: web, count: 3, min-healthy: 3s, deadline: 12s}
    - expect: {table: allocations, count: 3}
    - settle)";

TEST(Deployments, AnUpdateGoesOneAtATime) {
  EXPECT_EQ(on_two_agents(first_version + std::string(R"(
    - run-job: {job: web, count: 3, min-healthy: 3s, deadline: 12s, image: v2}
    - expect: {table: allocations, where: {health: healthy}, at-least: 2, throughout: 1m}
    - expect: {table: deployments, where: {status: running}, count: 1, throughout: 9s}
    - wait: 15s
    - expect: {table: deployments, where: {version: 2, status: successful}, count: 1}
    - expect: {table: allocations, where: {image: v2}, count: 3})")),
            "");
}

TEST(Deployments, AnUnhealthyAllocationKeepsRunningAndTheProgressDeadlineFailsIt) {
  EXPECT_EQ(on_two_agents(first_version + std::string(R"(
    - run-job: {job: web, count: 3, min-healthy: 3s, deadline: 12s, progress-deadline: 30s,
                image: v2, checks: [{name: alive, status: critical}]}
    - expect: {table: deployments, where: {status: running}, count: 1, throughout: 29s}
    - wait: 31s
    - expect: {table: deployments, where: {status: failed}, count: 1}
    - expect: {table: allocations, where: {image: v1}, count: 2}
    - expect: {table: tasks, count: 3})")),
            "");
}

}  // namespace
}  // namespace stalemate::world
