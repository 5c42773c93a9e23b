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
           "version: 1.0\nabout:\nseed: 1\nworld:\nsteps:\n- want: &base {lease: a, worker: "
           "worker-1}\n"
           "- drop: {<<: *base, lease: a}\n- wait: 0.025m\n- settle\n---\n",
           "---\n---\nversion: 1 # caf\u00E9\rx-lease: &lease {lease: a}\r\rsteps:\r"
           "- want: {<<: [*lease, {lease: b, worker: worker-1}]}\r"
           "- drop: {lease: !!str a, worker:\tworker-1}\r- wait: 1.5 s\r- settle",
           "{\n\t\"$schema\": \"s.json\",\n\t\"version\":1,\n\t\"steps\":[\n"
           "\t\t{\"want\":{\"lease\":\"\\u0061\",\"worker\":\"worker-1\"}},\n"
           "\t\t{\"drop\":{\"lease\":\"a\",\"worker\":\"worker-1\"}},{\"wait\":\"1.5s\"},"
           "{\"settle\":null\n\t\t}]}",
           R"({"version": 1, "steps": [{"want": {"lease": "a", "worker": "worker-1"}},
               {"drop": {"lease": "a", "worker": "worker-1"}}, {"wait": "1.5s"}, "settle"]})",
       }) {
    EXPECT_EQ(print_scenario(parse(variant)), print_scenario(clean)) << variant;
  }
}

TEST(ScenarioFiles, Utf16MeansTheSameInEitherOrder) {
  std::string little = "\xFF\xFE";
  std::string big = "\xFE\xFF";
  for (const char letter : printed) {
    little += {letter, '\0'};
    big += {'\0', letter};
  }
  for (const std::string& wide : {little, big}) {
    EXPECT_EQ(print_scenario(parse(wide)), printed);
  }
}

TEST(ScenarioFiles, AFlagTakesTheWordsOfOlderYaml) {
  const auto flag = [](const std::string& word) {
    return parse("version: 1\nsteps: []\ntwin: " + word).checks.twin;
  };
  EXPECT_TRUE(flag("yes") && flag("On") && flag("'true'"));
  EXPECT_FALSE(flag("no") || flag("OFF"));
}

TEST(ScenarioFiles, AwkwardNamesSurvivePrinting) {
  Scenario scenario = parse("version: 1\nsteps: [want: {lease: a}]");
  for (const char* name :
       {"no", "null",  "~",    "1.10", "007",    "1s",         "a: b",   "a #b",  "[a]",
        "{",  "*a",    " a ",  "a\nb", "a\tb",   "'",          "\"",     "\\",    "-",
        "<<", "größe", "\x01", "a\rb", "\u0085", "a \u2028 b", "\uFEFF", "\uFFFD"}) {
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
