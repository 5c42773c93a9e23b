// The canary: a blind campaign must find each planted mistake, and hand back a few lines.
#include <gmock/gmock.h>

#include "stalemate/fuzz/engines.hpp"
#include "stalemate/sim/plan/scenario_file.hpp"
#include "stalemate/world/control_plane.hpp"
#include "support/play.hpp"
#include "support/sanitized.hpp"
#include "support/scratch_folder.hpp"

namespace stalemate::fuzz {
namespace {

class EachDefect : public testing::TestWithParam<std::string> {};

TEST_P(EachDefect, IsFoundAndShrunkToAFileThatFailsOnlyWithIt) {
  if (test::sanitized && !GetParam().starts_with("finalizing")) GTEST_SKIP() << "too slow here";
  const sim::WorldType world = world::control_plane();
  const test::ScratchFolder scratch;
  const CampaignResult result = run_campaign(world, swarm_engine(world, {}),
                                             {.folder = scratch.path(),
                                              .runs = 20'000,
                                              .jobs = 2,
                                              .stop_on_finding = true,
                                              .defects = {GetParam()}});
  ASSERT_EQ(result.outcome(), sim::Outcome::violation);

  const Finding& finding = result.findings.front();
  const sim::Scenario saved = sim::read_scenario(finding.file, world);
  EXPECT_LE(saved.plan.steps.size(), 8) << finding.scenario_text;
  EXPECT_TRUE(shows(sim::run(world, saved.plan, {saved.defects}), finding.failure.symptom));
  const sim::RunResult repaired = sim::run(world, saved.plan);
  EXPECT_EQ(repaired.outcome(), sim::Outcome::pass) << test::complaints(repaired);
}

INSTANTIATE_TEST_SUITE_P(ControlPlane, EachDefect,
                         testing::ValuesIn(sim::names_in(world::control_plane().defects)),
                         [](testing::TestParamInfo<std::string> defect) {
                           std::ranges::replace(defect.param, '-', '_');
                           return defect.param;
                         });

}  // namespace
}  // namespace stalemate::fuzz
