// A file's mistakes are reported together, and none that only follows from another.
#include <map>
#include <sstream>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "stalemate/sim/plan/scenario_file.hpp"
#include "support/lease_world.hpp"

namespace stalemate::sim {
namespace {

using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::StartsWith;

std::vector<std::string> mistakes_of(const std::string& text) try {
  parse_scenario(text, toy::lease_world());
  return {};
} catch (const InputError& error) {
  std::vector<std::string> lines;
  std::istringstream whole(error.in_file("a").what());
  for (std::string line; std::getline(whole, line);) lines.push_back(line);
  return lines;
}

std::vector<std::string> mistakes_of_step(const std::string& step) {
  return mistakes_of("version: 1\nsteps:\n- " + step);
}

TEST(ScenarioMistakes, AllAreReportedInTheOrderOfTheFile) {
  EXPECT_THAT(
      mistakes_of(R"(steps:
- want: {lease: a, background: maybe, worker: wroker-0}
- setle
- wait: 5
- want: {}
seed: -1
defects: [forgets-grants, never-reconnects]
twim: true)"),
      ElementsAre("a:1:1: a scenario needs 'version: 1'",
                  StartsWith("a:2:32: 'background' takes true or false"),
                  StartsWith("a:2:47: unknown worker 'wroker-0'"),
                  StartsWith("a:3:3: unknown verb 'setle'"), StartsWith("a:4:9:"),
                  "a:5:3: 'want' needs the key 'lease'", StartsWith("a:6:7: 'seed' takes"),
                  StartsWith("a:7:11: unknown defect"), StartsWith("a:7:27: unknown defect"),
                  StartsWith("a:8:1: unknown key 'twim'")));
}

TEST(ScenarioMistakes, AMisspeltKeyIsNotAlsoMissing) {
  EXPECT_THAT(mistakes_of_step("want: {laese: a}"), ElementsAre(HasSubstr("'laese'")));
  EXPECT_THAT(mistakes_of_step("want: {colour: a}"),
              ElementsAre(HasSubstr("needs the key 'lease'"), HasSubstr("unknown key 'colour'")));
}

TEST(ScenarioMistakes, WhatDependsOnAMisspeltNameIsCheckedAgainstTheNameThatWasMeant) {
  EXPECT_THAT(mistakes_of_step("expect: {table: claim, where: {worker: a}, count: 1}"),
              ElementsAre(HasSubstr("unknown table")));
  EXPECT_THAT(mistakes_of_step("expect: {table: claim, where: {wroker: a}, count: 1}"),
              ElementsAre(HasSubstr("unknown table"), HasSubstr("unknown column 'wroker'")));
}

TEST(ScenarioMistakes, WhatSomeRepairOfAnEarlierMistakeWouldCureIsLeftOut) {
  EXPECT_THAT(mistakes_of_step("fail-calls: {process: zebra, op: acquire, for: soon}"),
              ElementsAre(HasSubstr("unknown process 'zebra'"), HasSubstr("is not like 500ms")));
  EXPECT_THAT(mistakes_of_step("expect: {tabel: claims, where: {worker: a}, count: -1}"),
              ElementsAre(HasSubstr("unknown key 'tabel'"), HasSubstr("must be at least 0")));
}

TEST(ScenarioMistakes, WithAWrongWorldOnlyTheFormOfTheStepsIsChecked) {
  const std::string steps = R"(
steps:
- crash: {process: worker-4}
- expect: {table: claims, where: {worker: worker-4}, count: 0}
- expect: {table: claims, where: , count: 0}
- wait: 5)";
  for (const std::string world : {"world: {wrokers: 5}", "wrold: {workers: 5}"}) {
    EXPECT_THAT(mistakes_of("version: 1\n" + world + steps),
                ElementsAre(StartsWith("a:2:"), StartsWith("a:7:")));
  }
  EXPECT_THAT(mistakes_of("version: 1\nworld: {workers: 2}" + steps),
              ElementsAre(StartsWith("a:4:"), StartsWith("a:7:")));
}

TEST(ScenarioMistakes, OneThatAnAliasRepeatsIsReportedOnce) {
  EXPECT_THAT(mistakes_of("version: 1\nsteps: [&bad {wait: 5}, *bad, *bad]"), testing::SizeIs(1));
}

TEST(ScenarioMistakes, TheListHasALimit) {
  std::string text = "version: 1\nsteps:";
  for (std::size_t count = 0; count < InputErrors::most_reported; ++count) text += "\n- wait: 5";
  EXPECT_THAT(mistakes_of(text), AllOf(testing::SizeIs(50), testing::Each(HasSubstr("no unit"))));
  const std::vector<std::string> lines = mistakes_of(text + "\n- wait: 5\n- wait: 5");
  ASSERT_EQ(lines.size(), 51);
  EXPECT_EQ(lines.back(), "a: only 50 mistakes are shown");
}

TEST(UnknownNames, TheValidOnesAreListedWhenNoneIsNear) {
  const std::vector<std::string> keys{"cluster", "process", "for", "at-least"};
  EXPECT_STREQ(unknown_name("key", "duration", keys).what(),
               "unknown key 'duration'; the valid ones here are cluster, process, for, at-least");
  EXPECT_THAT(unknown_name("key", "duration", {"for"}).what(), EndsWith("only one here is 'for'"));
  for (const auto& [typed, meant] : std::map<std::string, std::string>{{"clustr", "cluster"},
                                                                       {"PROCESS", "process"},
                                                                       {"proc", "process"},
                                                                       {"process-name", "process"},
                                                                       {"fro", "for"},
                                                                       {"atLeast", "at-least"}}) {
    EXPECT_THAT(unknown_name("key", typed, keys).what(), EndsWith("did you mean '" + meant + "'?"));
  }
}

TEST(UnknownNames, ALongListIsCut) {
  std::vector<std::string> agents(1000);
  for (std::size_t index = 0; index < agents.size(); ++index)
    agents[index] = fmt::format("agent-{}", index);
  EXPECT_THAT(unknown_name("process", "zebra", agents).what(), EndsWith("agent-99 and 900 more"));
}

}  // namespace
}  // namespace stalemate::sim
