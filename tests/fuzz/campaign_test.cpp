#include "stalemate/fuzz/campaign.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "stalemate/fuzz/engines.hpp"
#include "stalemate/sim/plan/scenario_file.hpp"
#include "stalemate/sim/regression.hpp"
#include "support/lease_world.hpp"
#include "support/scratch_folder.hpp"

namespace stalemate::fuzz {
namespace {

using sim::Outcome;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using toy::lease_world;

/// All that must not depend on how the work was divided.
std::string digest(const CampaignResult& result) {
  std::string text = fmt::format("{} runs, {} events\n", result.runs, result.events);
  for (const Count& probe : result.probes) text += fmt::format("{} {}\n", probe.name, probe.runs);
  for (const Finding& finding : result.findings) {
    text += fmt::format("{} {} {}\n{}", finding.id, finding.count, finding.first_run,
                        test::text_of(finding.file));
    for (const auto& [file, saved] : finding.variants)
      text += file.filename().string() + test::text_of(file);
  }
  return text;
}

class Campaign : public testing::Test {
 protected:
  CampaignResult swarm(std::uint64_t seed = 1) {
    options.folder = scratch / std::to_string(++campaigns);
    return run_campaign(lease_world(), swarm_engine(lease_world(), {seed, filter}), options);
  }

  test::ScratchFolder scratch;
  /// Narrow, so that few runs find both defects.
  SearchFilter filter{lease_world(), {"leases", "crash"}, {"drop"}};
  int campaigns = 0;
  CampaignOptions options{.runs = 250,
                          .defects = {"server-forgets-grants", "observer-never-reconnects"}};
};

TEST_F(Campaign, GivesOneShrunkFindingForEachCauseWhoseFileReplays) {
  const CampaignResult result = swarm();
  ASSERT_EQ(result.findings.size(), 2);
  EXPECT_EQ(result.outcome(), Outcome::violation);
  EXPECT_GT(result.findings[0].count, 1);
  for (const Finding& finding : result.findings) {
    const sim::Scenario saved = sim::read_scenario(finding.file, lease_world());
    const sim::RunResult replay = sim::run_regression(lease_world(), saved, saved.plan.seed).run;
    ASSERT_EQ(replay.violations.size(), 1);
    EXPECT_EQ(replay.violations[0].message(), finding.failure.message);
    EXPECT_EQ(saved.plan.steps.size(), finding.steps);
    EXPECT_LE(finding.steps, 5);
  }
}

TEST_F(Campaign, AFindingHasTheSameIdUnderAnotherSeed) {
  options.runs = 500;
  swarm(1);
  swarm(2);
  EXPECT_EQ(test::names_in_folder(scratch / "1/findings"),
            test::names_in_folder(scratch / "2/findings"));
}

TEST_F(Campaign, TheNumberOfJobsChangesNothing) {
  for (const bool stop : {false, true}) {
    options.stop_on_finding = stop;
    options.jobs = 1;
    const CampaignResult alone = swarm();
    options.jobs = 3;
    EXPECT_EQ(digest(swarm()), digest(alone));
    ASSERT_THAT(alone.findings, testing::Not(IsEmpty()));
    EXPECT_EQ(alone.runs, stop ? alone.findings[0].first_run + 1 : 250);
  }
}

TEST_F(Campaign, ShardsDivideTheRunsOfTheWhole) {
  options.runs = 100;
  const CampaignResult whole = swarm();
  std::uint64_t runs = 0;
  std::uint64_t events = 0;
  for (const std::uint64_t index : {0, 1, 2}) {
    options.shard = {index, 3};
    const CampaignResult part = swarm();
    runs += part.runs;
    events += part.events;
    for (const Finding& finding : part.findings) EXPECT_EQ(finding.first_run % 3, index);
  }
  EXPECT_EQ(runs, 100);
  EXPECT_EQ(events, whole.events);
}

TEST_F(Campaign, ASkippedInvariantIsNotCheckedThereOrInTheSavedFiles) {
  options.skipped_invariants = {"observer-agrees"};
  const CampaignResult result = swarm();
  ASSERT_EQ(result.findings.size(), 1);
  EXPECT_EQ(result.findings[0].failure.symptom.invariant, "one-holder");
  EXPECT_THAT(result.findings[0].scenario_text, HasSubstr("skip: [observer-agrees]"));
}

TEST_F(Campaign, SaysWhatItNeverReached) {
  options = {.folder = scratch / "out", .runs = 50};
  const Search search{.filter = SearchFilter(lease_world(), {"stamps"}, {"crash"})};
  const auto result = run_campaign(lease_world(), swarm_engine(lease_world(), search), options);
  EXPECT_EQ(result.outcome(), Outcome::pass);
  EXPECT_THAT(never_counted(result.probes), ElementsAre("lease-refused", "lease-recovered"));
  EXPECT_THAT(never_counted(result.premises), ElementsAre("one-holder", "observer-agrees"));
  EXPECT_THAT(never_counted(result.faults), testing::Contains("crash"));
}

TEST_F(Campaign, WithNoLimitItStopsWhenAsked) {
  options.runs.reset();
  bool found = false;
  options.on_finding = [&](const Finding& finding) { found = exists(finding.file); };
  options.should_stop = [&] { return found; };
  EXPECT_TRUE(swarm().interrupted);
}

TEST(CampaignOutcome, ToleratesInconclusiveRunsOnlyIfAsked) {
  const auto outcome = [](std::uint64_t runs, std::uint64_t one_in) {
    return CampaignResult{
        .runs = runs, .judged = 1, .inconclusive = 1, .allow_inconclusive = one_in}
        .outcome();
  };
  EXPECT_EQ(outcome(1'000'000, 0), Outcome::inconclusive);
  EXPECT_EQ(outcome(1000, 1000), Outcome::pass);
  EXPECT_EQ(outcome(999, 1000), Outcome::inconclusive);
  EXPECT_EQ(CampaignResult().outcome(), Outcome::inconclusive);
}

}  // namespace
}  // namespace stalemate::fuzz
