#include <csignal>

#include <gmock/gmock.h>

#include "stalemate/fuzz/engines.hpp"
#include "stalemate/sim/stage.hpp"
#include "support/lease_world.hpp"
#include "support/mishaps.hpp"
#include "support/play.hpp"
#include "support/scratch_folder.hpp"

namespace stalemate::fuzz {
namespace {

using sim::Outcome;
using testing::HasSubstr;
using testing::IsEmpty;

/// A world whose one extra verb goes wrong, and a campaign that uses it in run 3.
class BrokenWorld : public testing::Test {
 protected:
  CampaignResult run_with(sim::Verb::Request mishap) {
    world.add_request({"mishap", ""}, {}, mishap);
    options.folder = scratch / "out";
    options.runs = 10;
    const auto plan_for = [this](std::uint64_t run) {
      const char* steps =
          run == 3 ? "steps: [wait: 2s, mishap, wait: 2s]" : "steps: [stamp: {name: a}]";
      return test::scenario_of(world, steps).plan;
    };
    CampaignResult result = run_campaign(world, numbered_plans(plan_for), options);
    EXPECT_EQ(result.runs, 10);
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
  test::ScratchFolder scratch;
  CampaignOptions options{.defects = {"observer-never-reconnects"}};
};

TEST_F(BrokenWorld, AFailedAssertionIsShrunkAndSaved) {
  const auto result = run_with([](sim::Stage&, sim::Value args) -> Task<Status> {
    STALEMATE_ASSERT(!args.given());
    co_return Done{};
  });
  expect_finding(result, harness_failure, 1);
}

TEST_F(BrokenWorld, ACrashIsShrunkAndSavedAndTheWorkerReplaced) {
  const auto result = run_with([](sim::Stage&, sim::Value) -> Task<Status> {
    std::raise(SIGKILL);
    co_return Done{};
  });
  expect_finding(result, worker_crash, 1);
}

TEST_F(BrokenWorld, AWorkerThatIsKilledFromOutsideBlamesNoPlanAndLosesNoRun) {
  test::add_verb(world, "mishap", [this](sim::Stage&) {
    if (test::is_first_time(scratch / "in a run")) std::raise(SIGKILL);
  });
  const auto plan_for = [this](std::uint64_t run) {
    if (run == 6 && test::is_first_time(scratch / "between runs")) std::raise(SIGKILL);
    return test::scenario_of(world, run == 3 ? "steps: [mishap]" : "steps: [want: {lease: a}]")
        .plan;
  };
  options = {.folder = scratch / "out", .runs = 10};
  const CampaignResult killed = run_campaign(world, numbered_plans(plan_for), options);
  EXPECT_TRUE(exists(scratch / "in a run") && exists(scratch / "between runs"));
  EXPECT_EQ(killed.outcome(), Outcome::pass);
  EXPECT_EQ(killed.events, run_campaign(world, numbered_plans(plan_for), options).events);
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
  EXPECT_EQ(result.inconclusive_scenarios.at(0).file, (scratch / "out/inconclusive/run-3.yaml"));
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

TEST_F(BrokenWorld, AFrequentCauseDoesNotHideARareOneWithTheSameSymptom) {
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
  EXPECT_THAT(test::text_of(result.findings[0].variants[0].file),
              testing::EndsWith("steps:\n  - rare\n"));
}

TEST_F(BrokenWorld, APlanThatHasAllOfAKnownOneMayStillHaveAnotherCause) {
  const auto plan_for = [&](std::uint64_t run) {
    const char* steps =
        run == 0 ? "steps: [want: {lease: a}, break-streams: {process: observer}, want: {lease: b}]"
                 : "steps: [blind, want: {lease: a}, pause: {process: worker-1, for: 1s}]";
    return test::scenario_of(world, steps).plan;
  };
  test::add_verb(world, "blind", [](sim::Stage& stage) {
    stage.host("server").crash();
    stage.host("server").restart();
  });
  options.folder = scratch / "out";
  options.runs = 2;
  const CampaignResult result = run_campaign(world, numbered_plans(plan_for), options);
  ASSERT_EQ(result.findings.size(), 1);
  EXPECT_THAT(result.findings[0].variants.at(0).text, HasSubstr("- blind"));
}

TEST_F(BrokenWorld, AWorkerThatFailsOutsideAnyRunFailsTheCampaign) {
  EXPECT_THAT([&] { run_campaign(world, [](Worker&) { std::raise(SIGKILL); }, options); },
              testing::ThrowsMessage<std::runtime_error>(HasSubstr("outside any run")));
}

}  // namespace
}  // namespace stalemate::fuzz
