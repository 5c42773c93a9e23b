// A campaign exits 0 only if it tested something, and a plan that crashes or hangs costs one step.
#include "cli/nightly_fixture.hpp"
#include "stalemate/cli/test_cases.hpp"
#include "stalemate/sim/stage.hpp"
#include "support/mishaps.hpp"

namespace stalemate::test {
namespace {

using testing::HasSubstr;

class Inconclusive : public NightlyTest {
 protected:
  /// In every form, from the campaign itself and from `report`.
  void expect_reason(std::vector<std::string> words, const std::string& reason) {
    const std::string campaign = scratch / "campaign";
    words.insert(words.end(), {"--out", campaign});
    for (const auto& command : {words, {"report", campaign, "--out", scratch / "night"}}) {
      EXPECT_EQ(stalemate(command), 3) << out << err;
      EXPECT_THAT(out, HasSubstr(reason));
      for (const char* name : {"/summary.json", "/junit.xml", "/summary.md", "/index.html"}) {
        EXPECT_THAT(text_of(command.back() + name), HasSubstr(reason)) << name;
      }
      EXPECT_THAT(text_of(command.back() + "/junit.xml"), testing::ContainsRegex("errors=\"[1-9]"));
    }
  }
  std::vector<std::string> campaign_of(const std::string& steps) {
    return {"fuzz", "--runs", "1", "--from", scenario("a.yaml", steps)};
  }
};

TEST_F(Inconclusive, IsACampaignThatWasInterrupted) {
  add_verb(world, "interrupt", [](sim::Stage&) { ::kill(::getppid(), SIGINT); });
  scenario("corpus/a.yaml", "steps: [want: {lease: a}, interrupt]");
  EXPECT_EQ(fuzz("out", {"--time", "5m", "--corpus", scratch / "corpus"}), 3);
  for (const char* name : {"summary.json", "junit.xml", "summary.md", "index.html"}) {
    EXPECT_THAT(text_of(scratch / "out" / name), HasSubstr("interrupted before its limit"));
  }
  EXPECT_EQ(report("out"), 3);
}

TEST_F(Inconclusive, IsACampaignWhoseInvariantsHadNothingToCheck) {
  for (sim::Invariant& invariant : world.invariants) invariant.states_premise = true;
  EXPECT_THAT(
      cli::run_test_case(
          world, cli::campaign_case("", 20, {"--only", "stamps", "--out", scratch / "test"}))
          .value_or(""),
      HasSubstr("no invariant ever had anything to check"));
  expect_reason({"fuzz", "--runs", "20", "--seed", "1", "--only", "stamps"},
                "no invariant ever had anything to check");

  ASSERT_EQ(fuzz("campaign-2", {"--runs", "20", "--seed", "1"}), 0);
  EXPECT_EQ(stalemate({"report", scratch / "campaign", scratch / "campaign-2", "--out",
                       scratch / "both"}),
            3)
      << "a sound campaign does not vouch for another";
}

TEST_F(Inconclusive, IsACampaignWhoseOnlyJudgeNeverApplied) {
  std::vector<std::string> words = campaign_of(quiet_steps);
  words.insert(words.end(), {"--twin", "--no-invariants"});
  expect_reason(words, "the fault-free twin applied to no run");
}

TEST_F(Inconclusive, IsACampaignInWhichNoRequestWasServed) {
  expect_reason(campaign_of("steps: [drop: {lease: a}]"), "no request was ever served");
}

TEST_F(Inconclusive, IsACampaignInWhichNoFaultTookEffect) {
  for (int number = 0; number < 10; ++number) {
    scenario("corpus/" + std::to_string(number) + ".yaml",
             "steps: [want: {lease: a}, fail-calls: {process: worker-1}]");
  }
  expect_reason({"fuzz", "--runs", "10", "--corpus", scratch / "corpus"},
                "no fault ever took effect");
}

TEST_F(Inconclusive, IsAnExplorationWithNoPoint) {
  expect_reason({"explore", scenario("a.yaml", "steps: [wait: 1s]")},
                "no call that a fault could meet");
}

TEST_F(Inconclusive, IsAnExplorationOfAScenarioWithAStepThatTestsNothing) {
  expect_reason({"explore", scenario("a.yaml", "steps: [delay: {by: 0s}, want: {lease: a}]")},
                "in step 1, delay never took effect");
}

TEST_F(Inconclusive, IsACampaignThatSkippedACorpusEntry) {
  scenario("corpus/a.yaml", quiet_steps);
  scratch.write("corpus/damaged.yaml", "{");
  expect_reason({"fuzz", "--runs", "1", "--corpus", scratch / "corpus"}, "damaged.yaml");
  EXPECT_EQ(stalemate({"corpus", "minimise", scratch / "corpus"}), 3);
  expect_refusal({"fuzz", "--corpus", scratch / "crpus"}, "cannot read this corpus");
}

TEST_F(Inconclusive, IsANightWithAFolderThatHasNoCampaign) {
  ASSERT_EQ(fuzz("one", {"--runs", "20", "--seed", "1"}), 0);
  create_directory(scratch / "two");
  EXPECT_EQ(stalemate({"report", scratch / "one", scratch / "two", "--out", scratch / "night"}), 3);
}

/// `needs-arming` fails a run in which `arm` came first, and otherwise goes wrong. So the plan is a
/// plain finding, and only the edits that shrink it or find its story crash or hang.
class Mishaps : public NightlyTest, public testing::WithParamInterface<void (*)()> {
 protected:
  Mishaps() {
    world.build.emplace_back([this](const sim::Value&, sim::Stage&) { armed = false; });
    add_verb(world, "arm", [this](sim::Stage&) { armed = true; });
    add_verb(world, "needs-arming", [this, alarm = add_alarm(world)](sim::Stage&) {
      if (!armed) GetParam()();
      alarm("armed");
    });
  }

  bool armed = false;
  const std::string file = scenario("a.yaml", "steps: [stamp: {name: a}, arm, needs-arming]");
};

TEST_P(Mishaps, CostOnlyTheirStepWhileAFindingIsShrunkAndRetold) {
  EXPECT_EQ(fuzz("out", {"--runs", "1", "--from", file, "--hang-limit", "500ms", "--shrink-budget",
                         "300"}),
            1);
  const nlohmann::json finding = summary().at("findings").at(0);
  EXPECT_EQ(finding.at("steps"), 2);
  EXPECT_THAT(finding.at("story").dump(), HasSubstr("step 1, arm"));
  EXPECT_TRUE(exists(scratch / "out/index.html"));
}

TEST_P(Mishaps, CostOnlyTheirStepInRunAndShrink) {
  const std::string bare = scenario("bare.yaml", "steps: [needs-arming]");
  EXPECT_EQ(
      stalemate({"run", bare, file, "--hang-limit", "500ms", "--out", scratch / "out", "--json"}),
      1);
  EXPECT_EQ(summary()["results"][0].at("outcome"), "inconclusive");
  EXPECT_THAT(summary()["results"][1].at("story").dump(), HasSubstr("step 2, arm"));
  EXPECT_TRUE(exists(scratch / "out/index.html"));
  EXPECT_EQ(stalemate({"shrink", file, "--hang-limit", "500ms", "--budget", "300"}), 1);
  EXPECT_THAT(out, testing::EndsWith("steps:\n  - arm\n  - needs-arming\n"));
}

TEST_P(Mishaps, AreAFindingOfExploreAndAreKeptByMinimise) {
  const std::string bare = scenario("corpus/bare.yaml", "steps: [needs-arming]");
  EXPECT_EQ(
      stalemate({"explore", bare, "--hang-limit", "500ms", "--out", scratch / "out", "--json"}), 3);
  EXPECT_THAT(first_id(), testing::StartsWith("worker-"));
  EXPECT_EQ(stalemate({"corpus", "minimise", scratch / "corpus", "--hang-limit", "500ms"}), 3);
  EXPECT_THAT(err, HasSubstr("bare.yaml does not pass"));
}

INSTANTIATE_TEST_SUITE_P(Plans, Mishaps, testing::Values(crash, hang),
                         [](const auto& each) { return each.index == 0 ? "crash" : "hang"; });

}  // namespace
}  // namespace stalemate::test
