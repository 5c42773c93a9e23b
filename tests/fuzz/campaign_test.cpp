#include "stalemate/fuzz/campaign.hpp"

#include <csignal>

#include <gmock/gmock.h>

#include "stalemate/fuzz/engines.hpp"
#include "stalemate/sim/plan/scenario_file.hpp"
#include "stalemate/sim/regression.hpp"
#include "stalemate/sim/stage.hpp"
#include "support/lease_world.hpp"
#include "support/play.hpp"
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
    for (const auto& file : finding.variants)
      text += file.filename().string() + test::text_of(file);
  }
  return text;
}

class Campaign : public testing::Test {
 protected:
  CampaignResult swarm(std::uint64_t seed = 1) {
    options.folder = scratch / std::to_string(++campaigns);
    return run_campaign(lease_world(), swarm_engine(lease_world(), {seed}), options);
  }

  test::ScratchFolder scratch;
  int campaigns = 0;
  CampaignOptions options{.runs = 1500,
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
    EXPECT_EQ(alone.runs, stop ? alone.findings[0].first_run + 1 : 1500);
  }
}

TEST_F(Campaign, ShardsDivideTheRunsOfTheWhole) {
  options.runs = 500;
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
  EXPECT_EQ(runs, 500);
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
  const Search search{.aim = Aim(lease_world(), {"stamps"}, {"crash"})};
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

/// A world whose one extra verb goes wrong, and a campaign that uses it in run 3.
class BrokenWorld : public Campaign {
 protected:
  CampaignResult run_with(sim::Verb::Request mishap) {
    world.add_request({"mishap", ""}, {}, mishap);
    options.folder = scratch / "out";
    options.runs = 10;
    const auto plan_for = [this](std::uint64_t run) {
      const char* steps = run == 3 ? "steps: [wait: 2s, mishap, wait: 2s]" : "steps: [wait: 1s]";
      return test::scenario_of(world, steps).plan;
    };
    CampaignResult result = run_campaign(world, numbered_plans(plan_for), options);
    EXPECT_EQ(result.runs, 10);
    EXPECT_EQ(result.inconclusive, 1);
    EXPECT_EQ(result.outcome(), Outcome::inconclusive);
    return result;
  }

  static void expect_finding(const CampaignResult& result, std::string_view invariant,
                             std::size_t steps) {
    ASSERT_EQ(result.findings.size(), 1);
    EXPECT_EQ(result.findings[0].failure.symptom.invariant, invariant);
    EXPECT_EQ(result.findings[0].first_run, 3);
    EXPECT_EQ(result.findings[0].steps, steps);
    EXPECT_THAT(test::text_of(result.findings[0].file), HasSubstr("- mishap"));
  }

  sim::WorldType world = toy::make_lease_world();
};

TEST_F(BrokenWorld, AFailedAssertionIsShrunkAndSaved) {
  const auto result = run_with([](sim::Stage&, sim::Value args) -> Task<Status> {
    STALEMATE_ASSERT(!args.given());
    co_return Done{};
  });
  expect_finding(result, harness_failure, 1);
}

TEST_F(BrokenWorld, ACrashIsSavedAndTheWorkerReplaced) {
  const auto result = run_with([](sim::Stage&, sim::Value) -> Task<Status> {
    std::raise(SIGKILL);
    co_return Done{};
  });
  expect_finding(result, worker_crash, 3);
}

TEST_F(BrokenWorld, LibFuzzerGetsPastACorpusEntryThatCrashes) {
  if (!has_libfuzzer()) GTEST_SKIP() << "no libFuzzer";
  world.add_request({.name = "mishap", .weight = 0}, {},
                    [](sim::Stage&, sim::Value) -> Task<Status> {
                      std::raise(SIGKILL);
                      co_return Done{};
                    });
  const Search search{.corpus = {test::scenario_of(world, "steps: [mishap]").plan}};
  options = {.folder = scratch / "out", .runs = 20};
  const auto result =
      run_campaign(world, libfuzzer_engine(world, search, scratch / "work"), options);
  EXPECT_EQ(result.runs, 20);
  ASSERT_EQ(result.findings.size(), 1);
  EXPECT_EQ(result.findings[0].failure.symptom.invariant, worker_crash);
  EXPECT_EQ(result.findings[0].count, 1);
}

TEST_F(BrokenWorld, AHangIsSavedAndTheWorkerReplaced) {
  options.hang_limit = 1s;
  const auto result = run_with([](sim::Stage&, sim::Value) -> Task<Status> {
    ::pause();
    co_return Done{};
  });
  expect_finding(result, worker_hang, 3);
}

TEST_F(BrokenWorld, ARunThatProvesNothingIsSavedButIsNoFinding) {
  const auto result = run_with([](sim::Stage& stage, sim::Value) -> Task<Status> {
    co_await stage.user().sleep(100h);
    co_return Done{};
  });
  EXPECT_THAT(result.findings, IsEmpty());
  EXPECT_THAT(result.inconclusive_files, ElementsAre(scratch / "out/inconclusive/run-3.yaml"));
  EXPECT_THAT(test::text_of(scratch / "out/inconclusive/run-3.yaml"), HasSubstr("- mishap"));
}

TEST_F(BrokenWorld, ACrashWhileShrinkingLosesNeitherFinding) {
  world.build.emplace_back([](const sim::Value& setup, sim::Stage&) {
    if (setup["workers"].integer() != 3) std::raise(SIGKILL);
  });
  const sim::Plan plan =
      test::scenario_of(
          world,
          "world: {workers: 3}\nsteps: [crash: {process: server, for: 1s}, want: {lease: a}]")
          .plan;
  options.folder = scratch / "out";
  options.runs = 1;
  const auto result = run_campaign(world, numbered_plans([&](auto) { return plan; }), options);
  ASSERT_EQ(result.findings.size(), 2);
  EXPECT_EQ(result.findings[0].failure.symptom.invariant, "observer-agrees");
  EXPECT_EQ(result.findings[1].failure.symptom.invariant, worker_crash);
}

TEST_F(Campaign, AFrequentCauseDoesNotHideARareOneWithTheSameSymptom) {
  sim::WorldType world = toy::make_lease_world();
  const auto fail = [](sim::Stage&, sim::Value) -> Task<Status> {
    throw std::logic_error("alike");
  };
  world.add_request({"frequent", ""}, {}, fail);
  world.add_request({"rare", ""}, {}, fail);
  const auto plan_for = [&](std::uint64_t run) {
    const char* verb = run == 150 ? "rare" : "frequent";
    const char* noise = run % 2 == 0 ? "stamp: {name: a}" : "want: {lease: a}";
    return test::scenario_of(world, fmt::format("steps: [{}, {}]", noise, verb)).plan;
  };
  options = {.folder = scratch / "out", .runs = 200, .jobs = 2};
  const CampaignResult result = run_campaign(world, numbered_plans(plan_for), options);
  ASSERT_EQ(result.findings.size(), 1);
  EXPECT_EQ(result.findings[0].count, 200);
  ASSERT_EQ(result.findings[0].variants.size(), 1);
  EXPECT_THAT(test::text_of(result.findings[0].variants[0]),
              testing::EndsWith("steps:\n  - rare\n"));
}

TEST_F(Campaign, AWorkerThatFailsOutsideAnyRunFailsTheCampaign) {
  EXPECT_THAT([&] { run_campaign(lease_world(), [](Worker&) { std::raise(SIGKILL); }, options); },
              testing::ThrowsMessage<std::runtime_error>(HasSubstr("outside any run")));
}

TEST(CampaignOutcome, ToleratesOneInconclusiveRunInAThousand) {
  EXPECT_EQ((CampaignResult{.runs = 1000, .inconclusive = 1}.outcome()), Outcome::pass);
  EXPECT_EQ((CampaignResult{.runs = 999, .inconclusive = 1}.outcome()), Outcome::inconclusive);
  EXPECT_EQ(CampaignResult().outcome(), Outcome::inconclusive);
}

}  // namespace
}  // namespace stalemate::fuzz
