#include "stalemate/sim/runner/runner.hpp"

#include <gmock/gmock.h>

#include "stalemate/sim/stage.hpp"
#include "support/lease_world.hpp"
#include "support/mishaps.hpp"
#include "support/play.hpp"
#include "support/scratch_folder.hpp"

namespace stalemate::sim {
namespace {

class Runners : public testing::Test {
 protected:
  Plan plan_of(std::string_view steps) const { return test::scenario_of(world, steps).plan; }
  RunResult run_mishap(const std::function<void()>& mishap, RunnerOptions options = {}) {
    test::add_verb(world, "mishap", [mishap](Stage&) { mishap(); });
    return Runner(world, std::move(options)).run(plan_of("steps: [want: {lease: a}, mishap]"));
  }

  WorldType world = toy::make_lease_world();
  test::ScratchFolder scratch;
};

TEST_F(Runners, GiveTheSameResultAndTraceAsARunInThisProcess) {
  const Plan plan = plan_of(
      "steps: [drop: {lease: b}, want: {lease: a}, break-streams: {process: observer},"
      " want: {worker: worker-1, lease: a}, want: {lease: \"é\"}]");
  Trace here;
  Trace there;
  const RunResult expected = run(world, plan, {{"observer-never-reconnects"}, &here});
  const RunResult result = Runner(world).run(plan, {{"observer-never-reconnects"}, &there});
  ASSERT_EQ(expected.outcome(), Outcome::violation);
  ASSERT_THAT(expected.probes, testing::Not(testing::IsEmpty()));
  EXPECT_EQ(test::complaints(result), test::complaints(expected));
  EXPECT_EQ(result.violations.at(0).at, expected.violations.at(0).at);
  EXPECT_EQ(result.trace_hash, expected.trace_hash);
  EXPECT_EQ(result.probes, expected.probes);
  EXPECT_EQ(result.requests, expected.requests);
  EXPECT_EQ(to_text(there), to_text(here));
}

TEST_F(Runners, BringBackOnlyWhatIsCollected) {
  std::string heard;
  const RunResult result =
      Runner(world).run(plan_of("steps: [wait: 1s]"), {.on_step = [&](auto) { heard += '\xff'; }},
                        [&] { return heard; });
  EXPECT_EQ(result.collected, "\xff\xff");
  EXPECT_EQ(heard, "");
}

TEST_F(Runners, TurnACrashIntoAResult) {
  const RunResult result = run_mishap(test::crash);
  EXPECT_EQ(result.aborted, Abort::crash);
  EXPECT_EQ(result.outcome(), Outcome::inconclusive);
  EXPECT_THAT(result.inconclusive, testing::HasSubstr("ended by signal 14"));
}

TEST_F(Runners, TurnAnExitIntoAResult) {
  EXPECT_EQ(run_mishap([] { ::_exit(0); }).inconclusive, "a worker exited with status 0");
}

TEST_F(Runners, TurnAHangIntoAResult) {
  EXPECT_EQ(run_mishap(test::hang, {.hang_limit = 100ms}).aborted, Abort::hang);
}

TEST_F(Runners, DoNotBlameAPlanForAKill) {
  const auto killed_once = [&] {
    if (test::is_first_time(scratch / "killed")) std::raise(SIGKILL);
  };
  EXPECT_EQ(run_mishap(killed_once).outcome(), Outcome::pass);
  EXPECT_TRUE(exists(scratch / "killed"));
}

TEST_F(Runners, DoNotPassAPlanThatCrashedOnlyOnce) {
  const RunResult result = run_mishap([&] {
    if (test::is_first_time(scratch / "crashed")) test::crash();
  });
  EXPECT_EQ(result.aborted, std::nullopt);
  EXPECT_THAT(result.inconclusive, testing::HasSubstr("not when the run was repeated"));
}

TEST_F(Runners, GoOnToTheNextSeedAfterACrash) {
  WorldType crashing(world);
  crashing.run_with_program = [](const WorldType& type, const Plan& plan,
                                 const RunOptions& options) {
    if (plan.seed == 3) test::crash();
    return simulate(type, plan, options);
  };
  std::string seen;
  Runner(crashing).run_seeds(plan_of("seed: 2\nsteps: [stamp: {name: a}]"), {}, 9,
                             [&](std::uint64_t seed, const RunResult& result) {
                               seen += std::to_string(seed) + (result.aborted ? "! " : " ");
                               return seed < 5;
                             });
  EXPECT_EQ(seen, "2 3! 4 5 ");
}

TEST_F(Runners, MakeTheRunsOfTheChecksToo) {
  int runs = 0;
  WorldType counting(world);
  counting.run_with_program = [&](const WorldType& type, const Plan& plan,
                                  const RunOptions& options) {
    ++runs;
    return simulate(type, plan, options);
  };
  const RunResult result =
      Runner(counting, {.isolated = false})
          .run(plan_of("steps: [pause: {process: observer, for: 1s}, want: {lease: a}]"),
               {.checks = {.twin = true, .determinism = true}, .repeats = 2});
  EXPECT_EQ(result.twin, TwinVerdict::not_asked) << "such a world has a twin of its own";
  EXPECT_EQ(runs, 4) << "the run, a trace and two repeats";
}

}  // namespace
}  // namespace stalemate::sim
