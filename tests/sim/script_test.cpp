// Requests, triggers, waits and expectations.
#include <gmock/gmock.h>

#include "stalemate/sim/stage.hpp"
#include "support/lease_world.hpp"
#include "support/play.hpp"

namespace stalemate::sim {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

std::string script(std::string_view text) {
  return test::complaints(test::play(toy::lease_world(), "steps:" + std::string(text)));
}

TEST(Requests, ARefusalThatNobodyExpectedIsAWarningAndTheRunGoesOn) {
  EXPECT_EQ(script(R"(
    - drop: {lease: a}
    - drop: {lease: a, answer: refused}
    - stamp: {name: a}
    - expect: {table: stamps, count: 1})"),
            "warning at step 1: drop was refused: it is not wanted\n");
}

TEST(Requests, AWrongAnswerIsAMiss) {
  EXPECT_EQ(script(R"(
    - drop: {lease: a, answer: ok}
    - want: {lease: a, answer: timeout})"),
            "miss at step 1: expected the answer ok, but got refused: it is not wanted\n"
            "miss at step 2: expected the answer timeout, but got ok\n");
}

TEST(Requests, OneInTheBackgroundDoesNotBlockButIsStillJudged) {
  EXPECT_EQ(script(R"(
    - stamp: {name: a, background: true, answer: refused}
    - expect: {table: stamps, count: 0}
    - expect: {table: calls, where: {process: user, result: pending}, count: 1})"),
            "miss at step 1: expected the answer refused, but got ok\n");
}

Task<Status> hang(Stage& stage, Value /*args*/) {
  co_await stage.user().sleep(forever);
  co_return Done{};
}

TEST(Requests, OneThatNeverEndsIsInconclusive) {
  WorldType world = toy::make_lease_world();
  world.add_request({"hang", "Never answer."}, {}, hang);
  EXPECT_EQ(test::complaints(test::play(world, "steps: [hang]")),
            "inconclusive: a request neither ended nor timed out\n");
}

TEST(Triggers, AFaultWaitsForTheNthMatchingCallWhichStillGoesOut) {
  EXPECT_EQ(script(R"(
    - stamp: {name: before}
    - crash: {process: worker-0, after: {process: worker-0, op: stamp, nth: 2}}
    - want: {lease: a, answer: ok}
    - stamp: {worker: worker-1, name: other, answer: ok}
    - stamp: {name: first, answer: ok}
    - stamp: {name: second, answer: timeout}
    - expect: {table: stamps, where: {name: second}, count: 1})"),
            "");
}

TEST(Triggers, AFaultsDurationCountsFromItsStart) {
  EXPECT_EQ(script(R"(
    - pause: {process: server, for: 2s, after: {process: worker-0}}
    - wait: 10s
    - stamp: {name: a, answer: ok}
    - expect: {table: stamps, where: {second: 12}, count: 1})"),
            "");
}

TEST(Triggers, ARequestIsHeldWhileTheScriptGoesOn) {
  EXPECT_EQ(script(R"(
    - stamp: {name: held, answer: ok, after: {process: worker-1, op: write, kind: Lease}}
    - wait: 5s
    - want: {worker: worker-1, lease: a}
    - wait: 1s
    - expect: {table: stamps, where: {name: held, second: 5}, count: 1})"),
            "");
}

TEST(Triggers, SettleDropsOneThatHasNotFired) {
  EXPECT_EQ(script(R"(
    - crash: {process: server, after: {process: worker-0}}
    - stamp: {name: a, answer: ok, after: {process: worker-1}}
    - settle
    - stamp: {name: b, answer: ok})"),
            "miss at step 2: stamp never started: the call in 'after' did not come\n"
            "warning at step 1: crash never started: the call in 'after' did not come\n");
}

TEST(Waits, UntilEndsAsSoonAsTheStateIsReached) {
  EXPECT_EQ(script(R"(
    - delay-calls: {process: worker-0, by: 7s}
    - stamp: {name: slow, background: true}
    - wait: {until: {table: stamps, at-least: 1}}
    - stamp: {worker: worker-1, name: next}
    - expect: {table: stamps, where: {second: 7}, count: 2})"),
            "");
}

TEST(Waits, UntilSeesAStateThatComesWithTimeAlone) {
  EXPECT_EQ(script(R"(
    - want: {lease: a}
    - wait: {until: {table: claims, count: 1}}
    - drop: {lease: a}
    - wait: {until: {table: claims, count: 0}, within: 10s})"),
            "");
}

TEST(Waits, UntilMissesAtItsBound) {
  EXPECT_EQ(script(R"(
    - wait: {until: {table: stamps, count: 1}, within: 9s}
    - stamp: {name: a}
    - expect: {table: stamps, where: {second: 9}, count: 1})"),
            "miss at step 1: after 9s, expected 1 of stamps, but found 0\n");
}

TEST(Expectations, AMissShowsTheRowsAndTheRunGoesOn) {
  EXPECT_EQ(
      script(R"(
    - stamp: {name: a, background: true}
    - wait: 1s
    - stamp: {name: b, background: true}
    - wait: 1s
    - expect: {table: stamps, where: {name: b}, at-least: 2}
    - expect: {table: stamps, at-least: 2, at-most: 2}
    - expect: {table: claims, count: 1})"),
      "miss at step 5: at 2.000s, expected at least 2 of stamps where {name: b}, but found 1\n"
      "  matches: {order: 2, name: b, second: 1}\n"
      "  other:   {order: 1, name: a, second: 0}\n"
      "miss at step 7: at 2.000s, expected 1 of claims, but found 0\n");
}

TEST(Expectations, ThroughoutWatchesLaterStepsAndMissesOnce) {
  const std::string complaints = script(R"(
    - expect: {table: stamps, at-most: 0, throughout: 3s}
    - expect: {table: stamps, at-most: 0, throughout: 1s}
    - wait: 2s
    - stamp: {name: a}
    - stamp: {name: b})");
  EXPECT_THAT(complaints, StartsWith("miss at step 1: at 2.00"));
  EXPECT_EQ(complaints.find("miss", 1), std::string::npos);
}

TEST(Expectations, ThroughoutOutlastsTheFinalSettle) {
  EXPECT_THAT(script(R"(
    - want: {lease: a}
    - crash: {process: worker-0, outlast-settle: true, after: {process: worker-0, nth: 100}}
    - wait: 1s
    - expect: {table: claims, count: 1, throughout: 10m})"),
              StartsWith("miss at step 4: at 200."));
}

TEST(Expectations, ThroughoutSeesAStateThatEndsWithTimeAlone) {
  EXPECT_THAT(script(R"(
    - want: {lease: a}
    - wait: 1s
    - drop: {lease: a}
    - expect: {table: claims, count: 1, throughout: 8s}
    - wait: 20s)"),
              HasSubstr("expected 1 of claims, but found 0"));
}

TEST(CallsTable, HoldsEachCallAsItsCallerSawIt) {
  EXPECT_EQ(script(R"(
    - drop: {lease: a, answer: refused}
    - crash: {process: server}
    - stamp: {name: b}
    - expect: {table: calls, count: 3}
    - expect:
        table: calls
        where: {process: user, to: worker-0, op: drop, kind: Lease, name: a, writes: true,
                result: refused, error: not-found}
        count: 1
    - expect: {table: calls, where: {process: worker-0, to: server, result: timeout}, count: 1})"),
            "");
}

}  // namespace
}  // namespace stalemate::sim
