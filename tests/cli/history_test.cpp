// A night must not hide a bug: what the history and an acceptance may let pass, and what not.
#include <set>
#include <thread>

#include <fmt/format.h>

#include "cli/nightly_fixture.hpp"
#include "stalemate/fuzz/nights/accepted.hpp"
#include "stalemate/sim/stage.hpp"
#include "support/mishaps.hpp"

namespace stalemate::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// A world in which the test plants and mends bugs, as a team's commits would. The verbs `one` and
/// `two` each give one and the same violation while they are broken.
class Nights : public NightlyTest {
 protected:
  Nights() {
    shrink_budget = "100";
    const auto alarm = add_alarm(world);
    for (const std::string verb : {"one", "two"}) {
      add_verb(world, verb, [this, verb, alarm](sim::Stage&) {
        if (broken.contains(verb)) alarm("alike");
        if (broken.contains(verb + " in another way")) alarm("unlike");
        if (broken.contains(verb + " by a crash")) crash();
      });
    }
  }

  std::string objection() const { return summary()["findings"][0].value("not_accepted", ""); }

  const std::string one = "steps: [want: {lease: a}, one]";
  const std::string two = "steps: [want: {lease: a}, two]";
  std::set<std::string> broken{"one"};
};

TEST_F(Nights, AFindingIsNewThenKnownThenFixedThenBackAgain) {
  EXPECT_THAT(night({risky_steps}, defect), ElementsAre("new"));
  EXPECT_THAT(statuses_of("night-1"), ElementsAre("new")) << "the same night again";
  EXPECT_THAT(night({risky_steps}, defect), ElementsAre("known"));
  EXPECT_EQ(status, 1);
  EXPECT_THAT(night({quiet_steps}), ElementsAre("fixed"));
  EXPECT_EQ(status, 0);
  EXPECT_THAT(night({risky_steps}, defect), ElementsAre("back again"));
  EXPECT_EQ(summary()["findings"][0].at("first_build"), summary().at("build"));
  EXPECT_EQ(report("night-1", {"--history", scratch / "history.db"}), 2);
  EXPECT_THAT(err, HasSubstr("later nights"));
}

TEST_F(Nights, AFindingThatTheSearchMissesStillFailsTheNight) {
  night({risky_steps}, defect);
  EXPECT_THAT(night({quiet_steps}, defect), ElementsAre("known"));
  EXPECT_EQ(status, 1);
  EXPECT_EQ(stalemate({"run", summary()["findings"][0].at("scenario")}), 1);
}

TEST_F(Nights, FixedNeedsEveryVariantOfEveryNightToPass) {
  broken = {"one", "two"};
  night({one, two});
  night({one});
  broken = {"two"};
  EXPECT_THAT(night({quiet_steps}), ElementsAre("known"));
  EXPECT_EQ(status, 1);
  EXPECT_THAT(summary()["findings"][0].at("scenario_text").get<std::string>(), HasSubstr("- two"));
  broken = {};
  EXPECT_THAT(night({quiet_steps}), ElementsAre("fixed"));
}

TEST_F(Nights, AScenarioThatFailsInAnotherWayIsANewFinding) {
  night({one});
  broken = {"one in another way"};
  EXPECT_THAT(night({quiet_steps}), ElementsAre("new", "superseded"));
  EXPECT_EQ(status, 1);
  EXPECT_EQ(stalemate({"run", summary()["findings"][0].at("scenario")}), 1);
}

TEST_F(Nights, AScenarioThatCrashesWhenItIsRecheckedCostsOnlyThatScenario) {
  night({one, risky_steps}, defect);
  broken = {"one by a crash"};
  EXPECT_THAT(night({quiet_steps}), testing::UnorderedElementsAre("new", "superseded", "fixed"));
  EXPECT_EQ(status, 3);
  EXPECT_THAT(text_of(scratch / "report-2/index.html"), HasSubstr("worker-crash"));
}

TEST_F(Nights, AFindingWhoseFaultNoLongerStrikesIsStaleAndNotFixed) {
  shrink_budget = "0";
  night({"steps: [fail-calls: {process: worker-1}, break-streams: {process: observer},"
         " want: {lease: a}]"},
        defect);
  EXPECT_THAT(night({quiet_steps}), ElementsAre("stale"));
}

TEST_F(Nights, AScenarioThatNoLongerParsesIsNoPassUntilItIsAccepted) {
  night({one});
  const std::string id = first_id();
  std::ranges::find(world.verbs, "one", &sim::Verb::name)->name = "renamed";
  EXPECT_THAT(night({quiet_steps}), ElementsAre("untested"));
  EXPECT_EQ(status, 3);
  for (const char* gone : {"night-1", "report-1"}) remove_all(scratch / gone);
  ASSERT_EQ(accept(id), 0);
  EXPECT_THAT(night({quiet_steps}), ElementsAre("untested"));
  EXPECT_EQ(status, 0);
}

TEST_F(Nights, AnAcceptanceCoversOtherPlansOfItsShapeAndNoOtherWay) {
  night({one});
  ASSERT_EQ(accept(first_id()), 0);
  shrink_budget = "0";
  night({"seed: 9\nsteps: [stamp: {name: b}, crash: {process: server}, two, one, one]"});
  EXPECT_EQ(status, 0);

  // The second plan has all that the accepted one has, but fails before it comes to that.
  broken = {"one", "two"};
  shrink_budget = "100";
  night({one, "steps: [two, want: {lease: a}]"});
  EXPECT_EQ(status, 1);
  EXPECT_THAT(objection(), HasSubstr("run-1.yaml is another way"));
  night({one});
  EXPECT_EQ(status, 1) << "the history has that variant, though the search missed it";
  ASSERT_EQ(accept(first_id()), 0);
  night({two});
  EXPECT_EQ(status, 0);
}

TEST_F(Nights, AnAcceptanceEndsWithItsCause) {
  fuzz("first", {"--runs", "1", "--from", scenario("a.yaml", one)});
  ASSERT_EQ(accept(first_id()), 0);
  broken = {"two"};
  night({two});
  EXPECT_EQ(status, 1);
  EXPECT_THAT(objection(), HasSubstr("no longer fail"));
}

TEST_F(Nights, AnAcceptedFindingThatComesBackFailsUntilItIsAcceptedAgain) {
  night({one});
  ASSERT_EQ(accept(first_id()), 0);
  broken = {};
  EXPECT_THAT(night({one}), ElementsAre("fixed"));
  broken = {"one"};
  for (const char* expected : {"back again", "known"}) {
    EXPECT_THAT(night({one}), ElementsAre(expected));
    EXPECT_EQ(status, 1);
    EXPECT_THAT(objection(), HasSubstr("has come back"));
  }
  ASSERT_EQ(accept(first_id()), 0);
  night({one});
  EXPECT_EQ(status, 0);
}

TEST_F(Nights, AnEntryWithNoScenariosCoversOnlyWhatTheHistoryHadBefore) {
  night({one});
  scratch.write(accepted,
                fmt::format(R"({{"version": 1, "accepted": {{"{}": "old"}}}})", first_id()));
  night({one});
  EXPECT_EQ(status, 0);
  broken = {"one", "two"};
  for (int again = 0; again < 2; ++again) {
    night({two});
    EXPECT_EQ(status, 1);
  }
  remove(scratch / "history.db");
  for (int again = 0; again < 2; ++again) {
    night({one});
    EXPECT_EQ(status, 1);
    EXPECT_THAT(objection(), HasSubstr("accept it again"));
  }
}

TEST_F(Nights, AcceptRefusesAnIdThatNoReportHas) {
  night({one});
  const std::string id = first_id();
  EXPECT_EQ(accept("alarm-00000000"), 2);
  EXPECT_THAT(err, HasSubstr("did you mean '" + id + "'"));
  expect_refusal(
      {"accept", id, "--reason", "r", "--accepted", accepted, "--from", scratch / "night-1-plans"},
      "no report");
  EXPECT_FALSE(exists(accepted));
}

TEST_F(Nights, AcceptLosesNoEntryWhenSeveralRunAtOnce) {
  night({one});
  nlohmann::json many = summary();
  const auto id_of = [](int number) { return fmt::format("one-holder-{:08x}", number); };
  for (int number = 0; number < 8; ++number) {
    many["findings"].push_back(many["findings"][0]);
    many["findings"].back()["id"] = id_of(number);
  }
  scratch.write("many/summary.json", many.dump());
  {
    std::vector<std::jthread> threads;
    for (int number = 0; number < 8; ++number) {
      threads.emplace_back(
          [&, number] { fuzz::accept_finding(accepted, id_of(number), "r", scratch / "many"); });
    }
  }
  EXPECT_EQ(fuzz::read_accepted(accepted).size(), 8);
}

TEST_F(Nights, ADamagedHistoryIsNeverOverwritten) {
  night({one});
  const std::string sound = text_of(scratch / "history.db");
  std::string newer = sound;
  newer[63] = 3;  // The low byte of user_version.
  for (const std::string& bytes :
       {std::string("x"), std::string(5000, 'x'), sound.substr(0, sound.size() / 2), newer}) {
    scratch.write("history.db", bytes);
    EXPECT_EQ(report("night-1", {"--history", scratch / "history.db"}), 2) << err;
    EXPECT_TRUE(text_of(scratch / "history.db") == bytes);
  }
  EXPECT_THAT(err, HasSubstr("version 2 of the format, not 3"));
}

TEST_F(Nights, PromoteListsNoDefectIfThePlanFailsWithoutIt) {
  const std::string finding = scenario("f.yaml", "defects: [" + defect + "]\n" + one);
  EXPECT_EQ(stalemate({"promote", finding, "--to", scratch / "kept"}), 0);
  EXPECT_THAT(out, HasSubstr("fails until the bug is fixed"));
  EXPECT_THAT(text_of(scratch / "kept/f.yaml"), testing::Not(HasSubstr(defect)));
  broken = {};
  EXPECT_EQ(stalemate({"run", scratch / "kept"}), 0);
}

}  // namespace
}  // namespace stalemate::test
