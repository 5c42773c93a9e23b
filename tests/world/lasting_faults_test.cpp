// A fault that outlasts `settle` excuses only what it can block.
#include <gmock/gmock.h>

#include "support/built_in_world.hpp"
#include "support/play.hpp"

namespace stalemate::sim {
namespace {

/// With the defect on, these steps leak a firewall.
RunResult leak_under(const std::string& fault, const RunOptions& options = {}) {
  return test::play(test::built_in_world(), R"(
defects: [cleanup-from-current-spec]
world: {kubernetes: {}, clusters: {east: {agents: [n1]}}}
steps:
  - apply-service: {name: front, type: LoadBalancer, internal: true, traffic-policy: Local}
  - wait: 10s
  - crash: {process: service-controller, for: 5s}
  - delete: {kind: Service, name: front}
  - apply-service: {name: front, traffic-policy: Cluster}
  - )" + fault + ", outlast-settle: true}",
                    options);
}

TEST(LastingFaults, HideNoLeakThatTheyCannotExplain) {
  for (const char* fault :
       {"delay: {process: n1, by: 7s", "partition: {process: n1", "lose: {process: server-0",
        "partition: {process: api-server, from: kubelet", "crash: {process: kubelet",
        "delay: {process: service-controller, by: 1ms", "reorder: {within: 20ms",
        "duplicate: {process: n1", "fail-calls: {process: service-controller, name: other",
        "fail-calls: {process: service-controller, op: list, times: 1",
        "partition: {process: service-controller, for: 40s"}) {
    const RunResult result = leak_under(fault);
    ASSERT_EQ(result.violations.size(), 1U) << fault;
    EXPECT_EQ(result.violations.front().invariant, "no-leaked-resources") << fault;
  }
}

TEST(LastingFaults, ExcuseWhatTheyBlockAndSaySo) {
  const RunResult result = leak_under("partition: {process: service-controller, from: cloud");
  EXPECT_EQ(test::complaints(result), "");
  EXPECT_THAT(result.excused.at("no-leaked-resources"),
              ::testing::ElementsAre("service-controller"));
  EXPECT_FALSE(result.excused.contains("members-match-catalog"));
}

TEST(LastingFaults, AreEndedAtLastInAScenarioSoThatTheExcusedChecksAreMade) {
  for (const char* fault : {"partition: {process: service-controller, from: cloud",
                            "delay: {process: service-controller, by: 200ms",
                            "crash: {process: service-controller", "crash: {process: api-server"}) {
    const RunResult result = leak_under(fault, options_of({}));
    ASSERT_EQ(result.violations.size(), 1U) << fault;
    EXPECT_EQ(result.violations.front().invariant, "no-leaked-resources") << fault;
  }
}

TEST(LastingFaults, AreEndedInTheRepeatsOfTheDeterminismCheckToo) {
  const std::string text =
      "world: {kubernetes: {}}\nsteps: [crash: {process: kubelet, outlast-settle: true}, "
      "apply-statefulset: {name: web}]";
  Trace earlier;
  test::play(test::built_in_world(), text, {.trace = &earlier, .end_lasting_faults = true});
  const RunResult result = test::play(
      test::built_in_world(), text,
      {.checks = {.determinism = true}, .earlier_trace = &earlier, .end_lasting_faults = true});
  EXPECT_TRUE(result.repeated);
  EXPECT_EQ(test::complaints(result), "");
}

TEST(LastingFaults, ExplainTheRetriesOfAControllerWhoseWatchHasGoneSilent) {
  const RunResult result = test::play(test::built_in_world(), R"(
seed: 273492
world: {kubernetes: {api-servers: 2}}
steps:
  - apply-set-with-claims: {name: web}
  - stale-relist: {process: namespace-controller, outlast-settle: true, after: {process: api-server}}
  - wait: 2s)");
  EXPECT_EQ(test::complaints(result), "");
  EXPECT_TRUE(result.excused.contains("goes-quiet"));
}

TEST(LastingFaults, AreEndedOnlyAfterTheLastExpectation) {
  const RunResult result = test::play(test::built_in_world(), R"(
world: {kubernetes: {}}
steps:
  - crash: {process: statefulset-controller, outlast-settle: true}
  - apply-statefulset: {name: web}
  - expect: {table: pods, count: 0, throughout: 1h})",
                                      options_of({}));
  EXPECT_EQ(test::complaints(result), "");
  EXPECT_TRUE(result.excused.contains("rollout-finishes"));
}

}  // namespace
}  // namespace stalemate::sim
