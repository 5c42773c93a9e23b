// The moments that `after` can wait for, and the processes that a fault can be aimed at.
#include <gmock/gmock.h>

#include "stalemate/sim/plan/input_error.hpp"
#include "support/lease_world.hpp"
#include "support/play.hpp"

namespace stalemate::sim {
namespace {

using testing::HasSubstr;

std::string aimed(std::string_view text, RunOptions options = {}) {
  return test::complaints(
      test::play(toy::lease_world(), "steps:" + std::string(text), std::move(options)));
}

std::string refusal_of(std::string_view text) try {
  return aimed(text);
} catch (const InputError& error) {
  return error.what();
}

TEST(After, WaitsForACallToBeReceivedAndNotOnlySent) {
  EXPECT_EQ(aimed(R"(
    - delay-calls: {process: worker-0, op: stamp, by: 1s}
    - stamp: {worker: worker-1, name: b, after: {process: server, moment: call-received, op: stamp}}
    - stamp: {name: a}
    - settle
    - expect: {table: stamps, where: {name: b, order: 2, second: 1}, count: 1})"),
            "");
}

TEST(After, TellsAnAnswerThatIsSentFromOneThatHasCome) {
  const auto crash_at = [](const std::string& moment, const std::string& answer) {
    return aimed("\n- crash: {process: worker-0, for: 1s, after: {op: stamp, " + moment + "}}" +
                 "\n- stamp: {name: a, answer: " + answer + "}");
  };
  EXPECT_EQ(crash_at("process: server, moment: answer-sent", "timeout"), "");
  EXPECT_EQ(crash_at("process: worker-0, moment: answer-received", "ok"), "");
}

TEST(After, WaitsForAWriteToTheDiskAndForAStream) {
  EXPECT_EQ(aimed(R"(
    - stamp: {name: written, after: {process: server, moment: disk-written}}
    - stamp: {name: heard, after: {process: observer, moment: stream-input}}
    - wait: 3s
    - expect: {table: stamps, count: 0}
    - want: {lease: a}
    - wait: 1s
    - expect: {table: stamps, count: 2})"),
            "");
  EXPECT_THAT(
      refusal_of(
          " [crash: {process: server, after: {process: server, moment: disk-written, op: stamp}}]"),
      HasSubstr("not writes to the disk"));
}

TEST(TheUser, CanLoseItsRepliesAndBeCutOffButCannotCrash) {
  EXPECT_EQ(aimed(R"(
    - lose-replies: {process: user, times: 1}
    - stamp: {name: a, answer: timeout}
    - partition: {process: user, from: worker-0}
    - stamp: {name: b, answer: timeout}
    - stamp: {worker: worker-1, name: c, answer: ok}
    - expect: {table: stamps, count: 2})"),
            "");
  EXPECT_THAT(refusal_of(" [crash: {process: user}]"), HasSubstr("user"));
}

TEST(APartition, LeavesAGroupConnectedWithinItself) {
  EXPECT_EQ(aimed(R"(
    - partition: {process: server, group: [worker-0], from: worker-1, from-group: [observer]}
    - stamp: {worker: worker-0, name: a, answer: ok}
    - stamp: {worker: worker-1, name: b, answer: timeout}
    - want: {lease: a}
    - wait: 1s
    - expect: {table: observed, count: 0})"),
            "");
  EXPECT_THAT(refusal_of(" [partition: {process: server, group: [worker-0], from: worker-0}]"),
              HasSubstr("both sides"));
}

TEST(ATrace, MarksADuplicateWhereItIsMadeAndWhereItArrives) {
  Trace trace;
  EXPECT_EQ(
      aimed(" [duplicate: {process: worker-0, peer: server}, stamp: {name: a}]", {.trace = &trace}),
      "");
  EXPECT_THAT(to_text(trace), HasSubstr("step 1, duplicate, hits the call stamp Stamp a"));
  EXPECT_THAT(to_text(trace), HasSubstr("worker-0 -> server: stamp Stamp a, a second time"));
}

}  // namespace
}  // namespace stalemate::sim
