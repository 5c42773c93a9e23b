// Reading and printing scenarios that are right.
#include "stalemate/sim/plan/scenario_file.hpp"

#include <gmock/gmock.h>

#include "support/lease_world.hpp"
#include "support/scratch_folder.hpp"

namespace stalemate::sim {
namespace {

using ::testing::ElementsAre;

Scenario parse(std::string_view text) {
  return parse_scenario(text, toy::lease_world());
}

constexpr std::string_view printed = R"(version: 1
name: everything
about: "Says: \"all\" # of it"
source: nowhere
seed: 18446744073709551615
defects: [server-forgets-grants]
catches: [observer-never-reconnects]
world:
  workers: 3
steps:
  - want: {worker: worker-2, lease: "007", answer: ok, background: true}
  - crash: {process: server, for: 1m30s, after: {process: worker-0, op: write, nth: 2}}
  - wait: 1s500ms
  - wait: {until: {table: stamps, where: {order: 1, name: "no"}, at-least: 1}, within: 5s}
  - settle
  - expect: {table: claims, count: 0, throughout: 250us}
)";

TEST(ScenarioFiles, PrintAsTheyWereRead) {
  const Scenario scenario = parse(printed);
  EXPECT_EQ(scenario.plan.seed, 18446744073709551615U);
  EXPECT_EQ(scenario.plan.steps.at(1).args["for"].duration(), 90s);
  EXPECT_EQ(print_scenario(scenario), printed);
}

TEST(ScenarioFiles, EverySpellingMeansTheSame) {
  const Scenario clean = parse(
      "version: 1\nsteps:\n  - want: {lease: a, worker: worker-1}\n"
      "  - drop: {lease: a, worker: worker-1}\n  - wait: 1500ms\n  - settle\n");
  for (const std::string_view variant : {
           "\xEF\xBB\xBF"
           "version: 1\r\nsteps:\r\n- want:\r\n    worker: worker-1\r\n    lease: a\r\n"
           "- drop: {lease: a, worker: worker-1}\r\n- wait: 1.5s\r\n- settle:\r\n",
           "# A comment\n---\nsteps:\n- want: &same {lease: a, worker: worker-1}  # another\n"
           "- drop: *same\n- wait: {for: 1s500ms}\n- settle: {}\nversion: '1'\n...\n",
           "version: 1\nseed: 1\nworld:\nsteps:\n- want: &base {lease: a, worker: worker-1}\n"
           "- drop: {<<: *base, lease: a}\n- wait: 0.025m\n- settle\n---\n",
           R"({"version": 1, "steps": [{"want": {"lease": "a", "worker": "worker-1"}},
               {"drop": {"lease": "a", "worker": "worker-1"}}, {"wait": "1.5s"}, "settle"]})",
       }) {
    EXPECT_EQ(print_scenario(parse(variant)), print_scenario(clean)) << variant;
  }
}

TEST(ScenarioFiles, Utf16MeansTheSame) {
  std::string wide = "\xFF\xFE";
  for (const char letter : printed) wide += {letter, '\0'};
  EXPECT_EQ(print_scenario(parse(wide)), printed);
}

TEST(ScenarioFiles, AwkwardNamesSurvivePrinting) {
  Scenario scenario = parse("version: 1\nsteps: [want: {lease: a}]");
  for (const char* name :
       {"no",  "null", "~",    "1.10", "007", "1s", "a: b", "a #b", "[a]",   "{",   "*a",
        " a ", "a\nb", "a\tb", "'",    "\"",  "\\", "-",    "<<",   "größe", "\x01"}) {
    scenario.plan.steps.front().args.set("lease", name);
    EXPECT_TRUE(parse(print_scenario(scenario)) == scenario) << print_scenario(scenario);
  }
}

TEST(ScenarioFiles, UnquotedNamesStayNames) {
  for (const std::string name : {"no", "true", "1.10", "007", "1e3"}) {
    const Scenario scenario = parse("version: 1\nsteps: [want: {lease: " + name + "}]");
    EXPECT_EQ(scenario.plan.steps.front().args["lease"].text(), name);
  }
}

TEST(ScenarioFiles, AFolderIsWalkedInOrderAndNamesDefaultToTheStem) {
  const test::ScratchFolder folder;
  const auto deep = folder.write("b folder/deep.yml", "version: 1\nsteps: []");
  const auto named = folder.write("c.JSON", R"({"version": 1, "name": "own", "steps": []})");
  const auto first = folder.write("a.yaml", "");
  folder.write("README.md", "");
  folder.write(".#a.yaml", "");
  EXPECT_THAT(find_scenario_files(folder.path()), ElementsAre(first, deep, named));
  EXPECT_THAT(find_scenario_files(deep), ElementsAre(deep));
  EXPECT_EQ(read_scenario(deep, toy::lease_world()).name, "deep");
  EXPECT_EQ(read_scenario(named, toy::lease_world()).name, "own");
}

TEST(Durations, ReadAndPrintExactly) {
  EXPECT_EQ(parse_duration("1h2m3s4ms5us"), 1h + 2min + 3s + 4ms + 5us);
  EXPECT_EQ(parse_duration("1m 30s"), 90s);
  EXPECT_EQ(parse_duration(".5s"), 500ms);
  EXPECT_EQ(parse_duration("0.000001s"), 1us);
  EXPECT_EQ(parse_duration("1.50000000000s"), 1500ms);
  EXPECT_EQ(parse_duration("0.1h"), 6min);
  for (const Duration duration : {0us, 1us, 1001us, 59'999'999us, 3'600'000'001us}) {
    EXPECT_EQ(parse_duration(stalemate::to_text(duration)), duration);
  }
}

TEST(ProcessNames, AreQualifiedOnlyWhereTheyAreAmbiguous) {
  Layout layout;
  layout.add_process({"east", "server"});
  layout.add_process({"west", "server"});
  layout.add_process({"west", "agent"});
  layout.add_process({"", "cloud"});
  EXPECT_EQ(layout.find_process("server"), std::nullopt);
  EXPECT_EQ(layout.find_process("server", "west"), Address{2});
  EXPECT_EQ(layout.find_process("east/server", "west"), Address{1});
  EXPECT_EQ(layout.find_process("agent"), Address{3});
  EXPECT_EQ(layout.find_process("agent", "east"), std::nullopt);
  EXPECT_EQ(layout.find_process("cloud", "east"), Address{4});
  EXPECT_EQ(layout.short_name(Address{1}), "east/server");
  EXPECT_EQ(layout.short_name(Address{3}), "agent");
  EXPECT_THROW(layout.add_process({"west", "agent"}), InputError);
}

}  // namespace
}  // namespace stalemate::sim
