// The garbage collector and the StatefulSet controller, as Kubernetes' own were seen to act.
#include <gmock/gmock.h>

#include "support/built_in_world.hpp"
#include "support/play.hpp"

namespace stalemate::world {
namespace {

std::string in_kubernetes(const std::string& steps) {
  return test::complaints(
      test::play(test::built_in_world(), "world: {kubernetes: {}}\nsteps:" + steps));
}

constexpr const char* owner_and_dependent = R"(
    - apply-configmap: {name: owner}
    - apply-configmap:
        name: dependent
        owners: [{kind: ConfigMap, name: owner, blocks-deletion: true}]
    - settle)";

std::string with_owner(const std::string& steps) {
  return in_kubernetes(owner_and_dependent + steps);
}

TEST(GarbageCollection, AFinalizingOwnerStillCountsAsPresent) {
  EXPECT_EQ(with_owner(R"(
    - add-finalizer: {kind: ConfigMap, name: owner}
    - delete: {kind: ConfigMap, name: owner}
    - settle
    - expect: {table: objects, where: {name: dependent, deleting: false}, count: 1}
    - remove-finalizer: {kind: ConfigMap, name: owner}
    - settle
    - expect: {table: objects, count: 0})"),
            "");
}

TEST(GarbageCollection, AnotherObjectOfTheSameNameIsNotTheOwner) {
  EXPECT_EQ(with_owner(R"(
    - pause: {process: garbage-collector}
    - delete: {kind: ConfigMap, name: owner}
    - apply-configmap: {name: owner}
    - settle
    - expect: {table: objects, where: {name: owner}, count: 1}
    - expect: {table: objects, where: {name: dependent}, count: 0})"),
            "");
}

TEST(GarbageCollection, ASecondOwnerKeepsItAndTheDeadReferenceGoes) {
  EXPECT_EQ(with_owner(R"(
    - apply-configmap: {name: other}
    - apply-configmap:
        name: shared
        owners: [{kind: ConfigMap, name: owner}, {kind: ConfigMap, name: other}]
    - delete: {kind: ConfigMap, name: owner}
    - settle
    - expect: {table: objects, where: {name: shared, owner: other}, count: 1})"),
            "");
}

TEST(GarbageCollection, ForegroundWaitsDownTheChain) {
  EXPECT_EQ(with_owner(R"(
    - apply-configmap:
        name: leaf
        owners: [{kind: ConfigMap, name: dependent, blocks-deletion: true}]
    - add-finalizer: {kind: ConfigMap, name: leaf}
    - delete: {kind: ConfigMap, name: owner, propagation: Foreground}
    - settle
    - expect: {table: objects, where: {deleting: true}, count: 3}
    - remove-finalizer: {kind: ConfigMap, name: leaf}
    - settle
    - expect: {table: objects, count: 0})"),
            "");
}

TEST(GarbageCollection, OrphaningStripsTheReference) {
  EXPECT_EQ(with_owner(R"(
    - delete: {kind: ConfigMap, name: owner, propagation: Orphan}
    - settle
    - expect: {table: objects, count: 1}
    - expect: {table: objects, where: {name: dependent, owner: ""}, count: 1})"),
            "");
}

std::string with_web(const std::string& steps) {
  return in_kubernetes("\n    - apply-statefulset: {name: web, replicas: 3}\n    - settle" + steps);
}

TEST(StatefulSets, ARollbackRenumbersTheOldRevision) {
  EXPECT_EQ(with_web(R"(
    - apply-statefulset: {name: web, template: v2}
    - settle
    - apply-statefulset: {name: web, template: v1}
    - settle
    - expect: {table: revisions, where: {template: v1, number: 3}, count: 1}
    - expect: {table: calls, where: {op: create, kind: ControllerRevision, result: ok}, count: 2}
    - expect: {table: pods, where: {template: v1, ready: true}, count: 3})"),
            "");
}

TEST(StatefulSets, AnUpdateGoesDownwardAndStopsAtAPodThatCannotRun) {
  EXPECT_EQ(with_web(R"(
    - apply-statefulset: {name: web, template: broken}
    - settle
    - expect: {table: pods, where: {name: web-2, template: broken, ready: false}, count: 1}
    - expect: {table: pods, where: {template: v1, ready: true}, count: 2})"),
            "");
}

TEST(StatefulSets, BelowThePartitionEvenANewPodKeepsTheOldTemplate) {
  EXPECT_EQ(with_web(R"(
    - apply-statefulset: {name: web, template: v2, partition: 2}
    - settle
    - delete: {kind: Pod, name: web-0}
    - settle
    - expect: {table: pods, where: {template: v1, ready: true}, count: 2}
    - expect: {table: statefulsets, where: {updated-replicas: 1, complete: false}, count: 1})"),
            "");
}

TEST(StatefulSets, OnDeleteUpdatesOnlyWhatTheUserDeletes) {
  EXPECT_EQ(with_web(R"(
    - apply-statefulset: {name: web, template: v2, update-strategy: OnDelete}
    - delete: {kind: Pod, name: web-1}
    - settle
    - expect: {table: pods, where: {name: web-1, template: v2}, count: 1}
    - expect: {table: pods, where: {template: v1}, count: 2})"),
            "");
}

TEST(StatefulSets, TheHistoryLimitDropsTheOldestUnusedRevision) {
  EXPECT_EQ(with_web(R"(
    - apply-statefulset: {name: web, template: v2, history-limit: 1}
    - settle
    - apply-statefulset: {name: web, template: v3}
    - settle
    - expect: {table: revisions, count: 2}
    - expect: {table: revisions, where: {template: v1}, count: 0})"),
            "");
}

TEST(StatefulSets, ANewSetAdoptsWhatItsPredecessorOrphaned) {
  EXPECT_EQ(with_web(R"(
    - delete: {kind: StatefulSet, name: web, propagation: Orphan}
    - settle
    - apply-statefulset: {name: web, replicas: 3}
    - settle
    - expect: {table: objects, where: {owner: web}, count: 4}
    - expect: {table: calls, where: {op: create, kind: Pod, result: ok}, count: 3})"),
            "");
}

TEST(StatefulSets, ARelistFromALaggingServerTakesNothingBack) {
  const sim::RunResult result = test::play(test::built_in_world(), R"(
    world: {kubernetes: {api-servers: 2}}
    steps:
      - stale-relist: {process: statefulset-controller, lag: 20s, for: 40s}
      - apply-statefulset: {name: web, replicas: 2}
      - wait: 1m
      - expect: {table: calls, where: {op: create, kind: Pod, result: ok}, count: 2}
      - expect:
          table: calls
          where: {process: statefulset-controller, op: list, to: api-server-1, result: timeout}
          at-least: 1)");
  EXPECT_EQ(test::complaints(result), "");
}

}  // namespace
}  // namespace stalemate::world
