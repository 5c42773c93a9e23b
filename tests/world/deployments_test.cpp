// Task lifecycles, restarts in place, canaries, rescheduling and automatic revert.
#include <gmock/gmock.h>

#include "support/built_in_world.hpp"
#include "support/play.hpp"

namespace stalemate::world {
namespace {

/// `*web` in the steps stands for the keys that every version of the job has.
std::string after_first_version(const std::string& keys, const std::string& steps) {
  return test::complaints(test::play(test::built_in_world(), R"(
world: {clusters: {dc1: {agents: [n1, n2]}}}
steps:
    - run-job: &web {job: web, min-healthy: 3s, deadline: 12s, progress-deadline: 30s, )" +
                                                                 keys + "}" + steps));
}

TEST(Lifecycles, TasksTakeTheirTurnsAndAPoststopTaskFollowsTheStop) {
  EXPECT_EQ(after_first_version(R"(lifecycle-tasks: [{hook: prestart, runs-for: 2s},
                {hook: prestart, sidecar: true}, {hook: poststart}, {hook: poststop}])",
                                R"(
    - expect: {table: tasks, where: {task: main}, count: 0, throughout: 2s}
    - wait: 2500ms
    - expect: {table: tasks, count: 3}
    - settle
    - expect: {table: tasks, count: 2}
    - stop-job: {job: web}
    - wait: 500ms
    - expect: {table: tasks, where: {task: poststop}, count: 1}
    - crash: {process: n1-client, for: 3s}
    - settle
    - expect: {table: tasks, count: 0})"),
            "");
}

TEST(Lifecycles, AFailedPrestartTaskFailsItsAllocationBeforeTheMainOneStarts) {
  EXPECT_EQ(
      after_first_version("restarts: 0, reschedules: 0, lifecycle-tasks: [hook: prestart]", R"(
    - expect: {table: tasks, where: {task: main}, count: 0, throughout: 1m}
    - wait: 500ms
    - exit-task: {job: web}
    - wait: {until: {table: deployments, where: {status: failed}, count: 1}, within: 100ms})"),
      "");
}

TEST(Restarts, InPlaceTheyRunPrestartTasksAgainAndUseNoAttempt) {
  EXPECT_EQ(
      after_first_version(
          "restarts: 0, lifecycle-tasks: [hook: prestart], checks: [{name: alive, owner: group}]",
          R"(
    - settle
    - restart-job: {job: web}
    - wait: 500ms
    - expect: {table: tasks, where: {task: prestart}, count: 1}
    - expect: {table: tasks, where: {task: main}, count: 0}
    - settle
    - expect: {table: allocations, where: {restarts: 1, failed: false, health: healthy}, count: 1}
    - expect: {table: agent-services, count: 1})"),
      "");
}

TEST(Canaries, RunBesideTheOldUntilAUserPromotesThem) {
  EXPECT_EQ(after_first_version("count: 2, canaries: 1", R"(
    - settle
    - run-job: {<<: *web, image: v2}
    - promote-job: {job: web, answer: refused}
    - settle
    - expect: {table: deployments, where: {status: running, unpromoted: true}, count: 1}
    - expect: {table: tasks, where: {image: v1}, count: 2}
    - expect: {table: tasks, where: {image: v2}, count: 1}
    - promote-job: {job: web, answer: ok}
    - settle
    - expect: {table: tasks, where: {image: v2}, count: 2}
    - expect: {table: tasks, count: 2})"),
            "");
}

TEST(Canaries, ThatFailLeaveTheOldAllocationsAlone) {
  EXPECT_EQ(after_first_version("count: 2, canaries: 1, auto-promote: true", R"(
    - settle
    - run-job: {<<: *web, count: 3, checks: [{name: alive, status: critical}]}
    - settle
    - expect: {table: deployments, where: {status: failed}, count: 1}
    - expect: {table: allocations, where: {version: 1, health: healthy}, count: 3})"),
            "");
}

TEST(Rescheduling, ReplacesAFailedAllocationAfterItsDelayAndOnlySoOften) {
  EXPECT_EQ(after_first_version("restarts: 0, reschedules: 1, reschedule-delay: 5s", R"(
    - settle
    - exit-task: {job: web}
    - expect: {table: tasks, count: 0, throughout: 5s}
    - wait: {until: {table: allocations, where: {reschedules: 1, health: healthy}, count: 1}, within: 9s}
    - exit-task: {job: web}
    - settle
    - expect: {table: allocations, where: {failed: true}, count: 1})"),
            "");
}

TEST(AutomaticRevert, GoesBackOnceAndNotAgainWhenTheStableSpecFailsToo) {
  EXPECT_EQ(after_first_version("auto-revert: true, checks: [name: alive]", R"(
    - settle
    - run-job: {<<: *web, image: v2, checks: [{name: alive, status: critical}]}
    - settle
    - expect: {table: deployments, where: {version: 3, reverted: true, status: successful}, count: 1}
    - run-job: {<<: *web, image: v2}
    - set-check: {job: web, check: alive, status: critical}
    - settle
    - expect: {table: deployments, where: {version: 5, reverted: true, status: failed}, count: 1})"),
            "");
}

}  // namespace
}  // namespace stalemate::world
