// Each key of a Kubernetes verb takes effect, or the step is refused.
#include <gmock/gmock.h>

#include "stalemate/sim/plan/scenario_file.hpp"
#include "support/built_in_world.hpp"
#include "support/play.hpp"

namespace stalemate::world {
namespace {

std::string after_steps(const std::string& steps) {
  return test::complaints(
      test::play(test::built_in_world(), "\n    world: {kubernetes: {}}\n    steps:" + steps));
}

TEST(ObjectVerbs, OwnersAreReplacedOnlyWhenGiven) {
  EXPECT_EQ(after_steps(R"(
    - apply-configmap: {name: parent}
    - apply-configmap: {name: freed, owners: [{kind: ConfigMap, name: parent}]}
    - apply-configmap: {name: owned, owners: [{kind: ConfigMap, name: parent}]}
    - apply-configmap: {name: freed, owners: []}
    - apply-configmap: {name: owned, data: a}
    - apply-configmap:
        name: owned
        owners: [{kind: ConfigMap, name: freed}, {kind: ConfigMap, name: freed, blocks-deletion: true}]
        answer: refused
    - delete: {kind: ConfigMap, name: parent}
    - settle
    - expect: {table: objects, where: {name: freed}, count: 1}
    - expect: {table: objects, count: 1})"),
            "");
}

TEST(ObjectVerbs, ACycleOfOwnersCanBeDeletedInTheForeground) {
  EXPECT_EQ(after_steps(R"(
    - apply-configmap: {name: a}
    - apply-configmap: {name: b, owners: [{kind: ConfigMap, name: a, blocks-deletion: true}]}
    - apply-configmap: {name: c, owners: [{kind: ConfigMap, name: b, blocks-deletion: true}]}
    - apply-configmap: {name: a, owners: [{kind: ConfigMap, name: c, blocks-deletion: true}]}
    - apply-configmap: {name: own}
    - apply-configmap: {name: own, owners: [{kind: ConfigMap, name: own, blocks-deletion: true}]}
    - settle
    - delete: {kind: ConfigMap, name: a, propagation: Foreground}
    - delete: {kind: ConfigMap, name: own, propagation: Foreground}
    - settle
    - expect: {table: objects, count: 0})"),
            "");
}

TEST(ObjectVerbs, AKeyThatCannotTakeEffectIsRefused) {
  EXPECT_EQ(after_steps(R"(
    - apply-statefulset: {name: web, partition: 1}
    - apply-statefulset: {name: web, parallel: true, answer: refused}
    - apply-statefulset: {name: web, parallel: false, update-strategy: OnDelete, answer: ok}
    - apply-statefulset: {name: web, partition: 1, answer: refused}
    - apply-service: {name: web, traffic-policy: Local, answer: refused}
    - apply-service: {name: web, type: NodePort, traffic-policy: Local, answer: ok}
    - apply-service: {name: web, type: ClusterIP, traffic-policy: Local, answer: refused}
    - apply-configmap: {name: held, namespace: shop}
    - delete: {kind: Namespace, name: shop, namespace: default, answer: refused}
    - add-finalizer: {kind: Namespace, name: shop, namespace: shop, answer: refused}
    - remove-finalizer: {kind: Namespace, name: shop, finalizer: kubernetes, answer: refused}
    - add-finalizer: {kind: Service, name: web, finalizer: orphan}
    - delete: {kind: Service, name: web, propagation: Foreground, answer: refused}
    - delete: {kind: Service, name: web, propagation: Background, answer: refused}
    - delete: {kind: Service, name: web, answer: ok})"),
            "");
}

TEST(ObjectVerbs, WhatKubernetesRefusesOpensAndIsRefused) {
  EXPECT_EQ(after_steps(R"(
    - apply-service: {name: Bad_Name, answer: refused}
    - apply-service: {name: a.b, answer: refused}
    - apply-service: {name: web, ports: [], answer: refused}
    - apply-service: {name: web, ports: [0], answer: refused}
    - apply-service: {name: web, ports: [65536], answer: refused}
    - apply-configmap: {name: web, namespace: Shop, answer: refused}
    - apply-configmap: {name: a.b, answer: ok}
    - add-finalizer: {kind: ConfigMap, name: a.b, finalizer: hold, answer: refused}
    - apply-statefulset: {name: )" +
                        std::string(53, 'a') + R"(, answer: refused}
    - apply-statefulset: {name: )" +
                        std::string(52, 'a') + R"(, answer: ok}
    - settle
    - expect: {table: pods, where: {ready: true}, count: 1})"),
            "");
}

TEST(Manifests, KeepTheTypesOfTheirScalarsWhenPrinted) {
  const sim::Scenario scenario = test::scenario_of(test::built_in_world(), R"(
    world: {kubernetes: {}}
    steps:
      - patch:
          kind: Pod
          name: web-0
          merge: {a: [3, "3", -0.25, 2.0, 1e30, 0644, 0x10, 1_000, 1.2.3, 5s, -, no, "no", ~, "", {}]})");
  EXPECT_EQ(
      to_text(scenario.plan.steps.front().args["merge"]["a"]),
      R"([3, "3", -0.25, 2, 1e+30, 420, 16, 1000, "1.2.3", "5s", "-", false, "no", null, "", {}])");
  EXPECT_TRUE(sim::parse_scenario(sim::print_scenario(scenario), test::built_in_world()) ==
              scenario);
}

TEST(Manifests, WithoutANameDoNotOpen) {
  EXPECT_THAT(
      [] { after_steps(" [apply: {object: {apiVersion: v1, kind: Pod, metadata: {name: 7}}}]"); },
      ::testing::ThrowsMessage<sim::InputError>(
          ::testing::HasSubstr("text as its 'metadata.name'")));
}

TEST(Partitions, HoldAPodWhoseRevisionWasDeleted) {
  EXPECT_EQ(after_steps(R"(
    - apply-statefulset: {name: web, replicas: 2, partition: 1}
    - settle
    - apply-statefulset: {name: web, template: v2}
    - delete-revision: {statefulset: web, template: v1}
    - settle
    - delete: {kind: Pod, name: web-0}
    - settle
    - expect: {table: pods, where: {name: web-0, template: v1}, count: 1})"),
            "");
}

TEST(Partitions, HoldAPodThatWasAdopted) {
  EXPECT_EQ(after_steps(R"(
    - apply-statefulset: {name: web}
    - settle
    - delete: {kind: StatefulSet, name: web, propagation: Orphan}
    - settle
    - apply-statefulset: {name: web, template: v2, partition: 1}
    - settle
    - delete: {kind: Pod, name: web-0}
    - settle
    - expect: {table: pods, where: {name: web-0, template: v1}, count: 1})"),
            "");
}

}  // namespace
}  // namespace stalemate::world
