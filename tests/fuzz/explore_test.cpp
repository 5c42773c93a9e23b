#include "stalemate/fuzz/explore.hpp"

#include <gmock/gmock.h>

#include "stalemate/sim/plan/scenario_file.hpp"
#include "stalemate/world/control_plane.hpp"
#include "support/lease_world.hpp"
#include "support/play.hpp"

namespace stalemate::fuzz {
namespace {

using testing::IsEmpty;
using toy::lease_world;

std::vector<std::string> faults_of(const Exploration& exploration) {
  std::vector<std::string> faults;
  for (std::size_t number = 1; number <= exploration.points(); ++number) {
    for (const sim::Step& step : exploration.plan(number).steps) {
      if (step.verb->kind == sim::Verb::Kind::fault) faults.push_back(to_text(step));
    }
  }
  return faults;
}

Exploration explore(const sim::WorldType& world, std::string_view text,
                    std::vector<std::string> defects = {}) {
  sim::Runner runner(world);
  return {runner, test::scenario_of(world, text).plan, {std::move(defects)}};
}

/// Also checks that each point's fault strikes.
std::set<std::string> invariants_broken(std::string_view text,
                                        const std::vector<std::string>& defects) {
  const sim::WorldType world = world::control_plane();
  const Exploration exploration = explore(world, text, defects);
  EXPECT_EQ(test::complaints(exploration.baseline()), "");
  std::set<std::string> broken;
  for (std::size_t number = 1; number <= exploration.points(); ++number) {
    const sim::Plan plan = exploration.plan(number);
    const sim::RunResult result = sim::run(world, plan, {defects});
    EXPECT_EQ(result.faults_in_effect.size(), 1) << sim::print_scenario({.plan = plan});
    EXPECT_EQ(result.inconclusive, "");
    for (const sim::Violation& violation : result.violations) broken.insert(violation.invariant);
  }
  return broken;
}

TEST(Explore, CrashesBothEndsOfEachWriteAndLosesEachReply) {
  const Exploration exploration = explore(lease_world(), R"(
      steps:
        - stamp: {name: a, answer: ok}
        - expect: {table: stamps, count: 1})");
  const std::string call = "process: worker-0, op: stamp, kind: Stamp, name: a";
  EXPECT_THAT(faults_of(exploration),
              testing::IsSupersetOf<std::string>(
                  {"crash: {process: worker-0, after: {" + call + "}}",
                   "lose-replies: {" + call + ", times: 1, after: {" + call + "}}",
                   "crash: {process: server, after: {process: server, moment: call-received, op: "
                   "stamp, kind: Stamp, name: a}}"}));
  EXPECT_EQ(exploration.plan(0),
            test::scenario_of(lease_world(), "steps: [stamp: {name: a}]").plan);
}

TEST(Explore, HoldsACacheBackAndReachesPointsLateInASettle) {
  const Exploration exploration = explore(lease_world(), "steps: [want: {lease: a}]");
  EXPECT_THAT(
      faults_of(exploration),
      testing::Contains(testing::StartsWith("stale-cache: {process: observer, kind: Lease")));
  Duration longest_wait{};
  for (std::size_t number = 1; number <= exploration.points(); ++number) {
    const sim::Plan plan = exploration.plan(number);
    EXPECT_EQ(sim::run(lease_world(), plan).faults_in_effect.size(), 1);
    const sim::Step& last = plan.steps.back();
    if (last.verb->name == "wait")
      longest_wait = std::max(longest_wait, last.args["for"].duration());
  }
  EXPECT_GT(longest_wait, 10s);
}

TEST(Explore, SkipsCallsThatRepeatWithNothingChanged) {
  // The second worker asks in vain, and the first is too slow to renew in between.
  const Exploration exploration = explore(lease_world(), R"(
      steps:
        - want: {lease: a}
        - wait: 1s
        - pause: {process: worker-0}
        - want: {worker: worker-1, lease: a}
        - wait: 4500ms
        - drop: {worker: worker-1, lease: a}
        - drop: {lease: a, background: true})");
  EXPECT_GT(exploration.skipped(), 0);
  EXPECT_GT(exploration.points(), 0);
}

TEST(Explore, FindsTheDuplicateRevisionFromOneApply) {
  const char* scenario = R"(
      world: {kubernetes: {}}
      steps:
        - apply-statefulset: {name: web, replicas: 2, template: v1})";
  EXPECT_THAT(invariants_broken(scenario, {"revision-duplicate-on-stale-cache"}),
              testing::Contains("history-minimal"));
  EXPECT_THAT(invariants_broken(scenario, {}), IsEmpty());
}

TEST(Explore, FindsTheLeakedBalancerFromItsHappyPath) {
  const char* scenario = R"(
      world: {kubernetes: {}}
      steps:
        - apply-service: {name: front, type: LoadBalancer, internal: true, traffic-policy: Local}
        - settle
        - apply-service: {name: front, traffic-policy: Cluster}
        - wait: 10s
        - delete: {kind: Service, name: front})";
  EXPECT_THAT(invariants_broken(scenario, {"cleanup-from-current-spec"}),
              testing::Contains("no-leaked-resources"));
  EXPECT_THAT(invariants_broken(scenario, {}), IsEmpty());
}

}  // namespace
}  // namespace stalemate::fuzz
