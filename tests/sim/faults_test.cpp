// Each built-in fault, shown by what it does to the toy world. A fault that never takes effect is
// a warning, and so a complaint.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/lease_world.hpp"
#include "support/play.hpp"

namespace stalemate::sim {
namespace {

std::string steps(std::string_view text) {
  return test::complaints(test::play(toy::lease_world(), "steps:" + std::string(text)));
}

TEST(ProcessFaults, ACrashKeepsOnlyTheDisk) {
  EXPECT_EQ(steps(R"(
    - want: {lease: a}
    - stamp: {name: a}
    - wait: 100ms
    - drop: {lease: a}
    - crash: {process: server, for: 4s}
    - stamp: {name: b, answer: timeout}
    - crash: {process: observer, for: 1s}
    - expect: {table: observed, count: 0}
    - wait: 3s
    - stamp: {name: c, answer: ok}
    - expect: {table: stamps, count: 1}
    - expect: {table: observed, where: {lease: a}, count: 1})"),
            "");
}

TEST(ProcessFaults, APauseKeepsMemoryAndDeliversLate) {
  EXPECT_EQ(steps(R"(
    - stamp: {name: a}
    - pause: {process: server, for: 4s}
    - stamp: {name: b, answer: timeout}
    - expect: {table: stamps, count: 1}
    - wait: 2s
    - expect: {table: stamps, where: {order: 2, name: b, second: 4}, count: 1})"),
            "");
}

TEST(ProcessFaults, SkewMovesTheWallClockUntilItEnds) {
  EXPECT_EQ(steps(R"(
    - wait: 10s
    - skew-clock: {process: server, by: 30s, for: 1s}
    - stamp: {name: ahead}
    - wait: 1s
    - skew-clock: {process: server, by: 5s, behind: true, for: 1s}
    - stamp: {name: behind}
    - wait: 1s
    - stamp: {name: right}
    - expect: {table: stamps, where: {name: ahead, second: 40}, count: 1}
    - expect: {table: stamps, where: {name: behind, second: 6}, count: 1}
    - expect: {table: stamps, where: {name: right, second: 12}, count: 1})"),
            "");
}

TEST(LinkFaults, DelayHitsBothWaysOfOneLink) {
  EXPECT_EQ(steps(R"(
    - delay: {process: worker-0, peer: server, by: 1s}
    - stamp: {name: a, answer: ok}
    - stamp: {worker: worker-1, name: b}
    - expect: {table: stamps, where: {name: a, second: 1}, count: 1}
    - expect: {table: stamps, where: {name: b, second: 2}, count: 1})"),
            "");
}

std::string repeated(std::string_view line, int times) {
  std::string text;
  for (int number = 1; number <= times; ++number) text += fmt::format(fmt::runtime(line), number);
  return text;
}

TEST(LinkFaults, ReorderLetsCallsOvertake) {
  const std::string calls =
      repeated("\n- stamp: {{name: n{}, background: true}}\n- wait: 10ms", 8) +
      "\n- wait: 2s\n- expect: {table: stamps, count: 8}" +
      repeated(
          "\n- expect: {{table: stamps, where: {{order: {0}, "
          "name: n{0}}}, count: 1}}",
          8);
  EXPECT_EQ(steps(calls), "");
  const std::string reordered = steps("\n- reorder: {process: server}" + calls);
  EXPECT_THAT(reordered, ::testing::HasSubstr("expected 1 of stamps where {order: "));
  EXPECT_THAT(reordered, ::testing::Not(::testing::HasSubstr("expected 8")));
}

TEST(LinkFaults, LoseTakesItsShare) {
  EXPECT_EQ(
      steps("\n- lose: {process: server, percent: 30}" + repeated("\n- stamp: {{name: a}}", 200) +
            "\n- expect: {table: stamps, at-least: 120, at-most: 160}"),
      "");
}

TEST(LinkFaults, LosingAStreamsMessageBreaksTheStream) {
  EXPECT_EQ(steps(R"(
    - lose: {process: observer, percent: 100, for: 500ms}
    - want: {lease: a}
    - wait: 900ms
    - expect: {table: observed, count: 0}
    - wait: {until: {table: observed, count: 1}, within: 4s})"),
            "");
}

TEST(LinkFaults, DuplicateAppliesTwiceAndAnswersOnce) {
  EXPECT_EQ(steps(R"(
    - duplicate: {process: server}
    - stamp: {name: a, answer: ok}
    - wait: 2s
    - expect: {table: stamps, count: 2}
    - expect: {table: calls, where: {process: worker-0}, count: 1})"),
            "");
}

TEST(LinkFaults, APartitionCutsOnlyTheLinkNamed) {
  EXPECT_EQ(steps(R"(
    - partition: {process: server, from: worker-0}
    - stamp: {name: a, answer: timeout}
    - stamp: {worker: worker-1, name: b, answer: ok}
    - expect: {table: stamps, count: 1}
    - settle
    - stamp: {name: a, answer: ok})"),
            "");
}

TEST(LinkFaults, AOneWayPartitionStillHears) {
  EXPECT_EQ(steps(R"(
    - partition: {process: server, one-way: true}
    - stamp: {name: a, answer: timeout}
    - expect: {table: stamps, count: 1})"),
            "");
}

TEST(LinkFaults, APartitionBreaksIdleStreams) {
  const RunResult result = test::play(toy::lease_world(), R"(
    defects: [observer-never-reconnects]
    steps:
      - partition: {process: observer, one-way: true, for: 1ms}
      - wait: 1s
      - want: {lease: a})");
  EXPECT_THAT(test::complaints(result), ::testing::StartsWith("violation of observer-agrees"));
}

TEST(LinkFaults, BreakStreamsResetsOnce) {
  EXPECT_EQ(steps(R"(
    - break-streams: {process: observer, kind: Lease}
    - want: {lease: a}
    - expect: {table: observed, count: 0, throughout: 1s}
    - wait: {until: {table: observed, count: 1}, within: 1100ms})"),
            "");
}

TEST(CallFaults, StaleCacheHoldsBackAndThenCatchesUpOnTheSameStream) {
  const RunResult result = test::play(toy::lease_world(), R"(
    defects: [observer-never-reconnects]
    steps:
      - stale-cache: {process: observer, kind: Lease, for: 3s}
      - stale-cache: {process: observer, for: 1s}
      - want: {lease: a}
      - want: {lease: b}
      - expect: {table: observed, count: 0, throughout: 2900ms}
      - wait: 3100ms
      - expect: {table: observed, count: 2})");
  EXPECT_EQ(test::complaints(result), "");
}

TEST(CallFaults, FailCallsHitsOnlyWhatMatchesAndOnlySoOften) {
  EXPECT_EQ(steps(R"(
    - fail-calls: {process: worker-0, op: stamp, kind: Stamp, name: a, times: 2}
    - want: {lease: a}
    - stamp: {name: b, answer: ok}
    - stamp: {worker: worker-1, name: a, answer: ok}
    - stamp: {name: a, answer: refused}
    - stamp: {name: a, answer: refused}
    - stamp: {name: a, answer: ok}
    - expect: {table: stamps, count: 3}
    - expect: {table: claims, count: 1}
    - expect: {table: calls, where: {process: worker-0, error: unavailable}, count: 2})"),
            "");
}

TEST(CallFaults, OneNameKeepsToTheFirstThingThatItMeets) {
  EXPECT_EQ(steps(R"(
    - fail-calls: {process: worker-0, op: stamp, one-name: true}
    - stamp: {name: b, answer: refused}
    - stamp: {name: a, answer: ok}
    - stamp: {name: b, answer: refused})"),
            "");
}

TEST(CallFaults, AnAppliedFailureLeavesTheOutcomeUnknown) {
  EXPECT_EQ(steps(R"(
    - fail-calls: {process: worker-0, op: write, applied: true}
    - stamp: {name: a, answer: timeout}
    - expect: {table: stamps, count: 1}
    - expect: {table: calls, where: {process: worker-0, error: interrupted}, count: 1})"),
            "");
}

TEST(CallFaults, FailCallsRefusesAStreamsOpening) {
  EXPECT_EQ(steps(R"(
    - want: {lease: a}
    - fail-calls: {process: observer, op: watch, times: 2}
    - crash: {process: observer, for: 1ms}
    - expect: {table: observed, count: 0, throughout: 2s}
    - wait: {until: {table: observed, count: 1}, within: 2100ms})"),
            "");
}

TEST(CallFaults, ALostReplyWasApplied) {
  EXPECT_EQ(steps(R"(
    - lose-replies: {process: worker-0, times: 1}
    - stamp: {name: a, answer: timeout}
    - stamp: {name: b, answer: ok}
    - expect: {table: stamps, where: {name: a, second: 0}, count: 1}
    - expect: {table: stamps, where: {name: b, second: 3}, count: 1})"),
            "");
}

TEST(CallFaults, ADelayedCallIsOvertakenAndSettleWaitsForIt) {
  EXPECT_EQ(steps(R"(
    - delay-calls: {process: worker-0, name: a, by: 50s}
    - stamp: {name: a, answer: timeout}
    - stamp: {name: b, answer: ok}
    - settle
    - expect: {table: stamps, where: {order: 2, name: a, second: 50}, count: 1})"),
            "");
}

TEST(Faults, OneThatMeetsNothingIsAWarning) {
  for (const std::string fault :
       {"skew-clock: {process: server, by: 1s}", "delay: {by: 1s}", "reorder: {}", "lose: {}",
        "duplicate: {}", "partition: {process: worker-0}", "break-streams: {process: worker-0}",
        "stale-cache: {process: observer}", "fail-calls: {process: worker-0}",
        "lose-replies: {process: worker-0}", "delay-calls: {process: worker-0, by: 1s}"}) {
    EXPECT_EQ(steps("\n- " + fault),
              "warning at step 1: " + fault.substr(0, fault.find(':')) + " never took effect\n");
  }
}

}  // namespace
}  // namespace stalemate::sim
