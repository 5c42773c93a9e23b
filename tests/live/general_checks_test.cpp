// Each general check, on an operator that makes its mistake and on one that does not.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "operator_fixture.hpp"

namespace stalemate::test {
namespace {

using testing::HasSubstr;

constexpr const char* creation = "apply: {file: sample.yaml}, wait: 1s";
constexpr const char* removal = "delete: {kind: Widget, name: demo}";
constexpr const char* unsetting =
    "patch: {kind: Widget, name: demo, merge: {spec: {colour: null}}}";

class GeneralChecks : public OperatorCommand {
 protected:
  int play(const std::vector<std::string>& steps, const std::string& habit, Words flags = {}) {
    return run(fmt::format("steps: [{}]", fmt::join(steps, ", ")), widgets(habit),
               std::move(flags));
  }

  void expect_only_the_habit_to_fail(const std::vector<std::string>& steps,
                                     const std::string& habit, const std::string& alarm) {
    EXPECT_EQ(play(steps, ""), 0) << out << err;
    EXPECT_EQ(play(steps, habit), 1) << out << err;
    EXPECT_THAT(out, HasSubstr(alarm));
  }

  int play_live(const std::vector<std::string>& steps, const std::string& habit) {
    return with_program({"live", scenario(fmt::format("steps: [{}]", fmt::join(steps, ", "))),
                         "--quiet-for", "400ms"},
                        widgets(habit));
  }

  const std::string stale_services = "stale-cache: {process: program, kind: Service, for: 1s}";
};

TEST_F(GeneralChecks, TheTwinSeesSeveralServicesInThePlaceOfOne) {
  expect_only_the_habit_to_fail({stale_services, creation}, "trusts-cache",
                                "fault-free-twin: the state at rest has an extra Service");
  EXPECT_EQ(play({creation}, "trusts-cache"), 0) << out;
}

TEST_F(GeneralChecks, AFreshStartSeesAFieldThatCannotBeUnsetAndNamesIt) {
  expect_only_the_habit_to_fail(
      {creation, unsetting}, "only-merges",
      "fresh-start: the state at rest has a ConfigMap with other content");
  EXPECT_THAT(out, HasSubstr("no data.colour, as after a fresh start"));
  EXPECT_THAT(out, HasSubstr("data.colour: red"));
}

TEST_F(GeneralChecks, ARestartSeesAChildThatIsNotWatched) {
  expect_only_the_habit_to_fail({creation, "delete: {kind: ConfigMap, name: demo}"}, "deaf",
                                "restart-changes-nothing: the state at rest lacks a ConfigMap");
}

TEST_F(GeneralChecks, AStallThatNeedsNoFaultDoesNotExcuseItself) {
  EXPECT_EQ(play({creation}, "stalls"), 1) << out << err;
  EXPECT_THAT(out, HasSubstr("restart-changes-nothing: the state at rest lacks a ConfigMap"));
}

TEST_F(GeneralChecks, AFreshStartHasOnlyTheObjectsOfAStepThatLasted) {
  scratch.write("two.yaml",
                "{apiVersion: example.com/v1, kind: Widget, metadata: {name: other}, spec: {size: "
                "1}}\n---\n" +
                    text_of(sample));
  EXPECT_EQ(play({"apply: {file: two.yaml}, wait: 1s", removal}, ""), 0) << out << err;
}

TEST_F(GeneralChecks, WhatHealsWithinAnHourIsSlowAndFailsNothing) {
  EXPECT_EQ(play({creation, "delete: {kind: ConfigMap, name: demo}"}, "resyncs"), 0) << out << err;
  EXPECT_THAT(out,
              HasSubstr("slow: the state at rest lacks a ConfigMap, and that heals 20m after"));
}

TEST_F(GeneralChecks, ADeletedObjectMustLeaveTheProgramsFinalizer) {
  expect_only_the_habit_to_fail(
      {creation, removal}, "never-lets-go",
      "deletion-completes: a deleted Widget stays on the program's finalizer");
}

TEST_F(GeneralChecks, AUsersFinalizerIsNotTheProgramsToRemove) {
  EXPECT_EQ(play({creation, "add-finalizer: {kind: Widget, name: demo}", removal}, ""), 0)
      << out << err;
}

TEST_F(GeneralChecks, WhatWasMadeForAnObjectMustNotOutliveIt) {
  expect_only_the_habit_to_fail(
      {creation, "fail-calls: {process: program, op: delete, kind: ConfigMap, times: 1}", removal},
      "lets-go-first", "the state at rest has an extra ConfigMap");
  EXPECT_THAT(out, HasSubstr("ConfigMap kube-system/default.demo"));
}

TEST_F(GeneralChecks, OrphansAreExcused) {
  EXPECT_EQ(play({creation, "delete: {kind: Widget, name: demo, propagation: Orphan}"}, ""), 0)
      << out << err;
}

TEST_F(GeneralChecks, ASecondDeletionCanOrphan) {
  EXPECT_EQ(play({creation, "crash: {process: program, for: 5s}", removal,
                  "delete: {kind: Widget, name: demo, propagation: Orphan}"},
                 ""),
            0)
      << out << err;
}

TEST_F(GeneralChecks, WhatIsKeptByDesignNeedNotBeMadeForAnObjectThatTheProgramMissed) {
  const std::string crash =
      "crash: {process: program, for: 9s, after: {process: program, op: patch, kind: Widget}}";
  EXPECT_EQ(play({crash, creation, removal, creation}, "keeps-notes"), 0) << out << err;
}

TEST_F(GeneralChecks, DeletingWhatTheTwinKeepsFailsEvenIfItIsMadeAgain) {
  expect_only_the_habit_to_fail(
      {"fail-calls: {process: program, op: create, kind: Service, times: 1}", creation},
      "starts-over", "wanted-not-removed: the program deleted a ConfigMap that was wanted");
}

TEST_F(GeneralChecks, AProgramMayDeleteASurplusChildOfItsOwn) {
  const std::string arrives_late =
      "delay-calls: {process: program, op: create, kind: Service, times: 1, by: 7s}";
  EXPECT_EQ(play({arrives_late, creation}, "", {"--trace"}), 0) << out << err;
  EXPECT_THAT(out, HasSubstr("delete Service default/demo-"));
}

TEST_F(GeneralChecks, ARetryThatNeverEndsIsNotQuiet) {
  expect_only_the_habit_to_fail(
      {"fail-calls: {process: program, op: create, name: default.demo, times: 1, applied: true}",
       creation},
      "stubborn", "goes-quiet: the program fails to create a ConfigMap again and again");
}

TEST_F(GeneralChecks, ALoopWithNoPauseIsNoHeartbeat) {
  EXPECT_EQ(play({creation}, "restless"), 1) << out << err;
  EXPECT_THAT(out, HasSubstr("goes-quiet: the program repeats a call without pause"));
}

TEST_F(GeneralChecks, AHeartbeatIsNoViolationUnderAnyCheck) {
  EXPECT_EQ(
      play({creation, "crash: {process: program, for: 30s}", unsetting, "wait: 40s"}, "beats"), 0)
      << out << err;
}

TEST_F(GeneralChecks, AnUncaughtExceptionIsAPanic) {
  EXPECT_EQ(play({creation, unsetting}, "needs-colour"), 1) << out << err;
  EXPECT_THAT(out, HasSubstr("keeps-running: the program panics"));
  EXPECT_THAT(out, HasSubstr("KeyError: 'colour'"));
}

TEST_F(GeneralChecks, AProgramMustStartAgainOnWhatItHasMade) {
  const auto status_of = [&](const std::string& script) {
    return run("steps: [apply-configmap: {name: given}]",
               {"bash", "-c", prelude + script, "bash", ".", "{kubernetes}", "{consul}"}, {});
  };
  const std::string insists = R"sh([ "$(make_map mine)" = 201 ] || exit 1; sleep 1d)sh";
  EXPECT_EQ(status_of(insists), 0) << out << err;
  EXPECT_THAT(out, HasSubstr("restart-changes-nothing was left out"));
  EXPECT_EQ(
      status_of("until call $kubernetes GET $maps/given | grep -q '200 OK'; do sleep 20; done; " +
                insists),
      1)
      << out << err;
  EXPECT_THAT(out, HasSubstr("keeps-running: the program cannot start again"));
}

TEST_F(GeneralChecks, EachCanBeSkippedByName) {
  EXPECT_EQ(run(fmt::format("skip: [fresh-start]\nsteps: [{}, {}]", creation, unsetting),
                widgets("only-merges"), {}),
            0)
      << out << err;
}

TEST_F(GeneralChecks, AnOperatorThatAlsoReplacesAProcessKeepsItsOwnFinalizersAndChildren) {
  const std::string arrives_late =
      "delay-calls: {process: drain-controller, op: create, kind: Service, times: 1, by: 7s}";
  EXPECT_EQ(
      play({arrives_late, creation, "wait: 10s", removal}, "", {"--replace", "drain-controller"}),
      0)
      << out << err;
}

TEST_F(GeneralChecks, LivePassesAnOperatorWithAHeartbeatAndAFinalizer) {
  EXPECT_EQ(play_live({creation, unsetting}, "beats-fast"), 0) << out << err;
}

TEST_F(GeneralChecks, LiveSeesAStuckFinalizerAndSurplusServices) {
  EXPECT_EQ(play_live({creation, removal}, "never-lets-go"), 1) << out << err;
  EXPECT_THAT(out, HasSubstr("stays on the program's finalizer"));
  EXPECT_EQ(play_live({stale_services, creation}, "trusts-cache"), 1) << out << err;
  EXPECT_THAT(out, HasSubstr("has an extra Service"));
}

}  // namespace
}  // namespace stalemate::test
