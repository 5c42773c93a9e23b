#include "cli/command_fixture.hpp"

namespace stalemate::test {
namespace {

using BadInput = CommandTest;

TEST_F(BadInput, AMisspeltNameGetsItsPlaceAndTheNearestOne) {
  const std::string good = scenario("good.yaml", risky_steps);
  expect_refusal({"run", scenario("a.yaml", "steps:\n  - wnat: {lease: a}")},
                 "a.yaml:3:5: unknown verb 'wnat'; did you mean 'want'?");
  expect_refusal({"run", good, "--defect", "server-forgets"}, "mean 'server-forgets-grants'");
  expect_refusal({"run", scratch / "god.yaml"}, "did you mean '" + good + "'");
  expect_refusal({"shrink", scratch / "god.yaml"}, "did you mean '" + good + "'");
  expect_refusal({"run", good, "--sede", "1"}, "did you mean '--seed'");
  expect_refusal({"fuz"}, "did you mean 'fuzz'");
  expect_refusal({"corpus", "minimize", "x"}, "did you mean 'minimise'");
  expect_refusal({"fuzz", "--engine", "swam"}, "did you mean 'swarm'");
  expect_refusal({"fuzz", "--skip", "crsh"}, "did you mean 'crash'");
  expect_refusal({"list", "verb"}, "did you mean 'verbs'");
}

TEST_F(BadInput, EveryBadFileOfAFolderIsReportedBeforeAnythingRuns) {
  scenario("all/a.yaml", "steps: [setle]");
  scenario("all/b.yaml", risky_steps);
  scenario("all/c.yaml", "step: []");
  expect_refusal({"run", scratch / "all"}, "a.yaml:2");
  EXPECT_THAT(err, testing::HasSubstr("c.yaml:2"));
}

TEST_F(BadInput, ACheckOfNothingNeverPasses) {
  create_directory(scratch / "empty");
  const std::string idle = scenario("idle.yaml", "steps: [wait: 1s]");
  expect_refusal({}, "Usage");
  expect_refusal({"run"}, "PATH is required");
  expect_refusal({"run", scratch / "empty"}, "no scenarios");
  expect_refusal({"run", idle, "--seeds", "0"}, "--seeds: '0' is not a whole number from 1");
  expect_refusal({"fuzz", "--runs", "0"}, "--runs");
  expect_refusal({"fuzz", "--time", "0s"}, "--time");
  expect_refusal({"fuzz", "--runs", "2", "--shard", "2/3"}, "no runs");
  expect_refusal({"corpus", "minimise", scratch / "absent"}, "no such folder");
  expect_refusal({"corpus", "minimise", scratch / "empty"}, "no scenario");
  expect_refusal({"shrink", idle}, "nothing to shrink");
}

TEST_F(BadInput, NumbersAndTimesAreReadStrictly) {
  expect_refusal({"fuzz", "--runs", "-1"}, "--runs");
  expect_refusal({"fuzz", "--seed", "18446744073709551616"}, "--seed");
  expect_refusal({"fuzz", "--jobs", "2x"}, "--jobs");
  expect_refusal({"fuzz", "--time", "60"}, "--time");
  expect_refusal({"fuzz", "--shard", "4/4"}, "from 0 to 3");
  expect_refusal({"fuzz", "--shard", "4"}, "INDEX/COUNT");
}

TEST_F(BadInput, NothingInAnExistingFolderIsOverwritten) {
  const std::string kept = scratch.write("out/index.html", "mine");
  expect_refusal({"fuzz", "--runs", "1", "--out", scratch / "out"}, "not empty");
  expect_refusal({"run", scenario("a.yaml", risky_steps), "--out", scratch / "out"}, "not empty");
  expect_refusal({"fuzz", "--runs", "1", "--out", kept}, "cannot make this folder");
  expect_refusal({"run", scratch / "a.yaml", "--junit", scratch / "out"}, "it is a folder");
  expect_refusal({"fuzz", "--corpus", kept}, "cannot read this corpus");
  EXPECT_EQ(text_of(kept), "mine");
}

TEST_F(BadInput, ExploreNeedsAScenarioThatPasses) {
  expect_refusal({"explore", scenario("a.yaml", "steps: [expect: {table: stamps, count: 1}]")},
                 "in step 1");
}

}  // namespace
}  // namespace stalemate::test
