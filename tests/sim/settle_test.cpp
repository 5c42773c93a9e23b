#include <gmock/gmock.h>

#include "stalemate/sim/stage.hpp"
#include "support/lease_world.hpp"
#include "support/play.hpp"

namespace stalemate::sim {
namespace {

using ::testing::ElementsAre;

/// Writes down each question that `settle` asks, with the whole second and the conditions.
class Recorder : public Checker {
 public:
  Recorder(Referee& referee, std::vector<std::string>& questions)
      : referee_(referee), questions_(questions) {}

  void when_undisturbed() override { record("undisturbed"); }
  void at_rest() override { record("at rest"); }
  void after_quiet_window() override { record("quiet"); }

 private:
  void record(const std::string& question) {
    questions_.push_back(std::to_string(referee_.now().time_since_epoch() / 1s) + "s " + question +
                         (referee_.conditions().hindrances.empty() ? "" : ", hindered"));
  }

  Referee& referee_;
  std::vector<std::string>& questions_;
};

// The toy world's bound is 16 s, and its quiet window 2 s.
class Settle : public ::testing::Test {
 protected:
  Settle() {
    world.invariants.push_back({"recorder", "", [this](Stage& /*stage*/, Referee& referee) {
                                  return std::make_unique<Recorder>(referee, questions);
                                }});
  }
  std::string play(std::string_view steps) {
    return test::complaints(test::play(world, "steps:" + std::string(steps)));
  }

  WorldType world = toy::make_lease_world();
  std::vector<std::string> questions;
};

TEST_F(Settle, EndsEveryRunAndAsksInOrder) {
  EXPECT_EQ(play(" []"), "");
  EXPECT_THAT(questions, ElementsAre("2s undisturbed", "18s at rest", "20s quiet"));
}

TEST_F(Settle, IsNotRepeatedWhenOnlyExpectationsFollow) {
  EXPECT_EQ(play(" [settle, expect: {table: stamps, count: 0}]"), "");
  EXPECT_EQ(questions.size(), 3U);
}

TEST_F(Settle, SkipsTheEarlyCheckAfterAFaultUntilTheNextRest) {
  EXPECT_EQ(play(R"(
    - crash: {process: server}
    - settle
    - stamp: {name: a, answer: ok})"),
            "");
  EXPECT_THAT(questions, ElementsAre("17s at rest", "19s quiet", "21s undisturbed", "37s at rest",
                                     "39s quiet"));
}

TEST_F(Settle, MakesTheEarlyCheckOnceTheWorldHasHadItsBoundToRecover) {
  EXPECT_EQ(play(" [pause: {process: server, for: 10ms}, wait: 20s]"), "");
  EXPECT_THAT(questions, ElementsAre("22s undisturbed", "36s at rest", "38s quiet"));
}

TEST_F(Settle, EndsAFaultEarlyAndOnlyOnce) {
  EXPECT_EQ(play(R"(
    - crash: {process: server, for: 1m}
    - settle
    - stamp: {name: a, answer: ok}
    - wait: 2m
    - expect: {table: stamps, count: 1})"),
            "");
}

TEST_F(Settle, NeverRestartsAHealthyProcess) {
  EXPECT_EQ(play(R"(
    - stamp: {name: a}
    - partition: {process: server}
    - settle
    - expect: {table: stamps, count: 1})"),
            "");
}

TEST_F(Settle, LeavesAFaultThatOutlastsItAndSaysSo) {
  EXPECT_EQ(play(R"(
    - fail-calls: {process: worker-0, outlast-settle: true}
    - settle
    - stamp: {name: a, answer: refused})"),
            "");
  // It hinders nothing until it has met a call.
  EXPECT_THAT(questions, ElementsAre("19s at rest", "21s quiet", "40s at rest, hindered",
                                     "42s quiet, hindered"));
}

TEST_F(Settle, WaitsForRequestsInTheBackground) {
  EXPECT_EQ(play(R"(
    - crash: {process: worker-0, for: 10ms}
    - stamp: {name: a, background: true, answer: timeout})"),
            "");
  EXPECT_THAT(questions, ElementsAre("21s at rest", "23s quiet"));
}

TEST(Hindrances, ApplyByProcessKindAndName) {
  const Conditions conditions{.hindrances = {{Address{1}, "", "Pod", "web-0"}}};
  EXPECT_TRUE(conditions.hinders(Address{1}));
  EXPECT_TRUE(conditions.hinders(Address{1}, "Pod", "web-0"));
  EXPECT_FALSE(conditions.hinders(Address{1}, "Pod", "web-1"));
  EXPECT_FALSE(conditions.hinders(Address{1}, "Service"));
  EXPECT_FALSE(conditions.hinders(Address{2}));
  EXPECT_TRUE((Conditions{.hindrances = {Hindrance()}}.hinders(Address{2}, "Pod")));
}

}  // namespace
}  // namespace stalemate::sim
