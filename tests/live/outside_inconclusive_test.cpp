// The runs of `live` that prove nothing, and those that only seem to.
#include "live/outside_fixture.hpp"

namespace stalemate::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class LiveVerdict : public LiveCommand {
 protected:
  const std::string no_work = "steps: [apply-configmap: {name: web}]";
  const std::string one_map = "steps: [" + until_made("done") + "]";
  const std::string one_set = "steps: [apply-statefulset: {name: web}]";
  const std::string unmodelled_read = R"sh(call "$kubernetes" GET /api/v1/componentstatuses/a;)sh";
  const std::string work = "make_map done; sleep 600";
};

TEST_F(LiveVerdict, AProgramThatEndsBeforeTheScenarioProvesNothing) {
  EXPECT_EQ(live(no_work, R"sh(call "$kubernetes" GET /nothing)sh"), 3);
  EXPECT_THAT(out, AllOf(HasSubstr("GET /nothing"), HasSubstr("ended by itself")));
  EXPECT_EQ(live("steps: [" + until_made("done") + ", wait: 1m]", "make_map done"), 3);
  EXPECT_THAT(out, HasSubstr("ended by itself, with status 0"));
}

TEST_F(LiveVerdict, AProgramThatHangsProvesNothing) {
  EXPECT_EQ(live(no_work, "hello; sleep 600"), 3);
  EXPECT_THAT(out, HasSubstr("the program changed nothing"));
}

TEST_F(LiveVerdict, AProgramMustDoTheReplacedProcesssWorkForAsLongAsThereIsAny) {
  replaced = "garbage-collector";
  const auto orphan = [](const std::string& name) {
    return fmt::format(
        "apply-configmap: {{name: owner}}, apply-configmap: {{name: {}, owners: "
        "[{{kind: ConfigMap, name: owner}}]}}, delete: {{kind: ConfigMap, name: owner}}",
        name);
  };
  // With no invariant to notice that the dependents are left.
  std::string skip = "skip: [";
  for (const sim::Invariant& invariant : world->invariants) {
    if (invariant.name != "goes-quiet") skip += invariant.name + ",";
  }
  skip += "]\n";
  const std::string until_gone = "wait: {until: {table: objects, where: {name: a}, count: 0}}";
  const std::string collect =
      R"sh(until call "$kubernetes" GET $maps/a | grep -q '200 OK'; do sleep 0.01; done
      call "$kubernetes" DELETE $maps/a; sleep 600)sh";
  const std::string first = skip + "steps: [" + orphan("a") + ", " + until_gone;
  EXPECT_EQ(live(first + "]", collect), 0) << out << err;
  EXPECT_EQ(live(first + ", settle, " + orphan("b") + "]", collect), 3);
  EXPECT_THAT(out, HasSubstr("it changed nothing after settle number 1"));

  replaced = "statefulset-controller";
  EXPECT_EQ(live(skip + one_set, work), 3);
  EXPECT_THAT(out, HasSubstr("did none of the work of statefulset-controller"));
}

TEST_F(LiveVerdict, AProgramThatNeverRestsIsNeitherPassedNorJudgedEarly) {
  const std::string script =
      std::string(prelude) +
      R"sh(make_map done; while :; do call "$kubernetes" GET $maps/$((++n)); done)sh";
  for (const std::string& steps : {one_map, one_set}) {
    EXPECT_EQ(stalemate({"live", scenario(steps), "--replace", replaced, "--quiet-for", "300ms",
                         "--settle-within", "100ms", "--", "bash", "-c", script, "bash",
                         scratch.path(), "{kubernetes}"}),
              3);
    EXPECT_THAT(out, HasSubstr("did not come to rest within 100ms"));
  }
}

TEST_F(LiveVerdict, AProgramThatOnlyRepeatsAFailingCallIsJudged) {
  const std::string script = std::string(prelude) + "while :; do make_map done; sleep 0.02; done";
  EXPECT_EQ(stalemate({"live", scenario(one_set), "--replace", replaced, "--quiet-for", "100ms",
                       "--settle-within", "1s", "--", "bash", "-c", script, "bash", scratch.path(),
                       "{kubernetes}"}),
            1);
  EXPECT_THAT(out, HasSubstr("a set never made one of its pods"));
}

TEST_F(LiveVerdict, AProgramIsNotBlamedForWhatIsNotModelled) {
  EXPECT_EQ(live(one_set, unmodelled_read + "sleep 600"), 3);
  EXPECT_THAT(
      out, AllOf(HasSubstr("componentstatuses/a is not modelled"), Not(HasSubstr("never made"))));
  replaced = "service-controller";
  EXPECT_EQ(live("steps: [apply-service: {name: web, type: LoadBalancer}]", work), 3) << err;
  EXPECT_THAT(out, HasSubstr("needs cloud, whose API is not modelled"));
}

TEST_F(LiveVerdict, ARefusedWriteOrARetriedReadSpoilsAPass) {
  setup = "{kubernetes: {}, clusters: {east: {}}}";
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"sh(call "$kubernetes" PUT $maps/a k8s application/cbor;)sh", "cbor"},
      {R"sh(call "$consul" PUT /v1/kv/a 1;)sh", "the KV store"},
      {unmodelled_read + unmodelled_read + unmodelled_read, "componentstatuses"}};
  for (const auto& [requests, name] : cases) {
    EXPECT_EQ(live(one_map, requests + work), 3) << name;
    EXPECT_THAT(out, AllOf(HasSubstr("asked for what is not modelled"), HasSubstr(name)));
  }
}

TEST_F(LiveVerdict, WhatAProgramDoesWithoutChangesNoVerdict) {
  const std::string optional = R"sh(
    call "$kubernetes" GET /metrics
    for try in 1 2 3; do
      call "$kubernetes" GET $maps/absent
      call "$kubernetes" POST /api/v1/namespaces/default/events {}
      call "$kubernetes" GET $maps
    done
    call "$kubernetes" POST $maps k8s application/vnd.kubernetes.protobuf;)sh";
  EXPECT_EQ(live(one_map, optional + unmodelled_read + work), 0) << out;
  EXPECT_THAT(out, AllOf(HasSubstr("/metrics"), Not(HasSubstr("absent"))));
  EXPECT_EQ(
      live("steps: [" + until_made("done") + ", apply-statefulset: {name: web}]", optional + work),
      1)
      << out;
}

TEST_F(LiveVerdict, NoRefusalExcusesAHarmfulWrite) {
  EXPECT_EQ(live("steps: [apply-configmap: {name: web}, wait: 1m]",
                 "while :; do " + unmodelled_read +
                     R"sh(call "$kubernetes" DELETE $maps/web; sleep 0.02; done)sh"),
            1);
  EXPECT_THAT(out, HasSubstr("wanted-not-removed"));
}

TEST_F(LiveVerdict, WorkThroughConsulCounts) {
  setup = "{clusters: {east: {agents: [n1]}}}";
  replaced = "n1-client";
  EXPECT_EQ(
      live("steps: [wait: {until: {table: instances, where: {service: web}, count: 1}}]",
           R"sh(call "$consul" PUT /v1/agent/service/register '{"Name":"web"}'; sleep 600)sh"),
      0)
      << out << err;
}

TEST_F(LiveVerdict, WhatTheFileAsksForAndLiveCannotDoIsNoPass) {
  EXPECT_EQ(live("check-determinism: true\n" + one_map, work), 3) << err;
  EXPECT_THAT(out, HasSubstr("the file asks for the determinism check"));
  EXPECT_EQ(live("steps: [skew-clock: {process: statefulset-controller, by: 1h}, " +
                     until_made("done") + "]",
                 work),
            3);
  EXPECT_THAT(out, HasSubstr("skew-clock never took effect"));
}

}  // namespace
}  // namespace stalemate::test
