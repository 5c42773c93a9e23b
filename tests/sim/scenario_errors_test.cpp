// Every mistake in a scenario is refused, with its place and its cause.
#include <gmock/gmock.h>

#include "stalemate/sim/plan/scenario_file.hpp"
#include "support/lease_world.hpp"
#include "support/scratch_folder.hpp"

namespace stalemate::sim {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

class BadScenarios : public ::testing::Test {
 protected:
  /// The error, with the scratch folder taken out of its paths.
  std::string error_at(const std::filesystem::path& path) const {
    try {
      for (const auto& file : find_scenario_files(path)) read_scenario(file, toy::lease_world());
    } catch (const InputError& error) {
      std::string text = error.what();
      const std::string prefix = folder.path().string() + "/";
      while (text.find(prefix) != std::string::npos) text.erase(text.find(prefix), prefix.size());
      return text;
    }
    return "accepted";
  }
  std::string error_of(std::string_view text) const {
    return error_at(folder.write("a.yaml", text));
  }
  /// The step is on line 3, and its verb in column 3.
  std::string error_of_step(const std::string& step) const {
    return error_of("version: 1\nsteps:\n- " + step + "\n");
  }

  test::ScratchFolder folder;
};

TEST_F(BadScenarios, AMisspeltNameGivesTheNearestValidOne) {
  EXPECT_EQ(error_of_step("setle"), "a.yaml:3:3: unknown verb 'setle'; did you mean 'settle'?");
  EXPECT_EQ(error_of_step("crahs: {process: server}"),
            "a.yaml:3:3: unknown verb 'crahs'; did you mean 'crash'?");
  EXPECT_EQ(error_of_step("want:\n    laese: a"),
            "a.yaml:4:5: unknown key 'laese'; did you mean 'lease'?");
  EXPECT_EQ(error_of_step("expect: {table: claim, count: 1}"),
            "a.yaml:3:19: unknown table 'claim'; did you mean 'claims'?");
  EXPECT_EQ(error_of_step("expect: {where: {wroker: a}, table: claims, count: 1}"),
            "a.yaml:3:20: unknown column 'wroker'; did you mean 'worker'?");
  EXPECT_EQ(error_of_step("wait: {until: {table: stamps, where: {nam: a}, count: 1}}"),
            "a.yaml:3:41: unknown column 'nam'; did you mean 'name'?");
  EXPECT_EQ(error_of_step("crash: {process: sever}"),
            "a.yaml:3:20: unknown process 'sever'; did you mean 'server'?");
  EXPECT_EQ(error_of_step("want: {lease: a, answer: okay}"),
            "a.yaml:3:28: unknown answer 'okay'; did you mean 'ok'?");
  EXPECT_EQ(error_of_step("fail-calls: {process: worker-0, op: aquire}"),
            "a.yaml:3:39: unknown operation of this process 'aquire'; did you mean 'acquire'?");
}

TEST_F(BadScenarios, SoDoesOneOutsideTheSteps) {
  EXPECT_EQ(error_of("version: 1\nstep: []"),
            "a.yaml:2:1: unknown key 'step'; did you mean 'steps'?");
  EXPECT_EQ(error_of("verison: 1\nsteps: []"),
            "a.yaml:1:1: unknown key 'verison'; did you mean 'version'?");
  EXPECT_EQ(error_of("version: 1\nworld: {worker: 1}\nsteps: []"),
            "a.yaml:2:9: unknown key 'worker'; did you mean 'workers'?");
  for (const std::string key : {"defects", "catches"}) {
    EXPECT_EQ(
        error_of("version: 1\nsteps: []\n" + key + ": [forgets-grants]"),
        "a.yaml:3:11: unknown defect 'forgets-grants'; did you mean 'server-forgets-grants'?");
  }
}

TEST_F(BadScenarios, AWrongStepSaysWhy) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"want: {}", "'want' needs the key 'lease'"},
      {"want: {lease: ''}", "'lease' must not be empty"},
      {"want: {lease: }", "'lease' takes text, but has nothing"},
      {"want: {lease: [a]}", "'lease' takes text, but has [a]"},
      {"want: {lease: a, lease: b}", "the key 'lease' appears twice"},
      {"want: {lease: a, worker: worker-2}", "unknown worker 'worker-2'"},
      {"want: {lease: a, background: maybe}", "takes true or false"},
      {"want: a", "'want' takes keys and values"},
      {"{want: {lease: a}, worker: b}", "a step has one verb; indent 'worker' under it"},
      {"[settle]", "a step is a verb"},
      {"crash: {process: user}", "unknown process 'user'"},
      {"lose: {percent: 101}", "'percent' must be at most 100, but is 101"},
      {"lose: {percent: 1.5}", "takes a whole number"},
      {"lose: {percent: 99999999999999999999}", "takes a whole number"},
      {"break-streams: {process: observer, for: 1s}", "unknown key 'for'"},
      {"wait", "'wait' takes a duration, or else 'until'"},
      {"wait: {for: 1s, within: 2s}", "'within' goes with 'until'"},
      {"wait: 5", "has no unit"},
      {"wait: -5s", "is negative"},
      {"wait: 5d", "has an unknown unit"},
      {"wait: 1.s", "is not like 500ms"},
      {"wait: 1..5s", "is not like 500ms"},
      {"wait: 1..s", "is not like 500ms"},
      {"wait: soon", "is not like 500ms"},
      {"wait: 0.5us", "is finer than a microsecond"},
      {"wait: 99999999999999999999h", "is longer than the limit"},
      {"expect: {table: claims}", "an expectation needs 'count'"},
      {"expect: {table: claims, count: 1, at-most: 2}", "an expectation needs 'count'"},
      {"expect: {table: claims, count: -1}", "must be at least 0"},
      {"expect: {table: claims, at-least: 2, at-most: 1}", "'at-least' is more than 'at-most'"},
      {"expect: {where: {lease: a}, count: 1}", "'expect' needs the key 'table'"},
      {"expect: {table: stamps, where: {order: first}, count: 1}", "takes a whole number"},
  };
  for (const auto& [step, cause] : cases) {
    EXPECT_THAT(error_of_step(step), AllOf(StartsWith("a.yaml:3:"), HasSubstr(cause))) << step;
  }
}

TEST_F(BadScenarios, AWrongDocumentSaysWhy) {
  EXPECT_EQ(error_of("# nothing\n"), "a.yaml: the file is empty");
  EXPECT_EQ(error_of("steps: []"), "a.yaml:1:1: a scenario needs 'version: 1'");
  EXPECT_EQ(error_of("version: 1"), "a.yaml:1:1: a scenario needs a list of 'steps'");
  EXPECT_THAT(error_of("- settle"), StartsWith("a.yaml:1:1: a scenario is keys and values"));
  EXPECT_THAT(error_of("novelty: 1\nversion: 2"),
              StartsWith("a.yaml:2:10: this build reads version 1 of the format"));
  EXPECT_THAT(error_of("version: 1\nseed: -1\nsteps: []"), StartsWith("a.yaml:2:7: 'seed' takes"));
  EXPECT_THAT(error_of("version: 1\nsteps: []\n---\nversion: 1"),
              StartsWith("a.yaml:4:1: a second document"));
  EXPECT_THAT(error_of("version: 1\nsteps: [settle"), HasSubstr("not valid YAML"));
  EXPECT_THAT(error_of("version: 1\nsteps: []\nabout: \"never closed"),
              HasSubstr("while scanning a quoted scalar from line 3"));
  EXPECT_THAT(error_of(R"({"version": 1, "steps": []}, "seed": 2})"), StartsWith("a.yaml:1:28:"));
  EXPECT_EQ(error_of("version: 1\nsteps: !include more.yaml"),
            "a.yaml:2:8: the tag '!include' means nothing here");
}

TEST_F(BadScenarios, BytesThatAreNotTextArePlaced) {
  for (const char* before : {"steps:\n", "steps:\r\n", "seed: 1\r", "steps: []\n"}) {
    EXPECT_EQ(error_of(std::string("version: 1\n") + before + "\t- settle"),
              "a.yaml:3:1: a tab cannot indent, even an empty line; use spaces");
  }
  EXPECT_THAT(error_of("version: 1\n\t\nsteps: []"), StartsWith("a.yaml:2:1: a tab cannot"));
  EXPECT_THAT(error_of_step("want: {lease: a}  # caf\xE9 au lait"),
              testing::MatchesRegex("a.yaml:3:.*this text is not UTF-8.*save the file as UTF-8"));
  EXPECT_EQ(error_of_step("want: {lease: a\x01}"),
            "a.yaml:3:18: not valid YAML: control characters are not allowed (U+0001)");
  EXPECT_THAT(error_of("version:\u00A01\nsteps: []"), HasSubstr("a no-break space at 1:9"));
  EXPECT_THAT(error_of("\xFF\xFEv"), HasSubstr("this text is not whole UTF-16"));
  using namespace std::string_literals;
  for (const std::string& wide : {"\xFF\xFE\0\0v\0\0\0"s, "\0\0\xFE\xFF\0\0\0v"s, "v\0e\0"s}) {
    EXPECT_THAT(error_of(wide), HasSubstr("as UTF-32 has, and UTF-16 with no byte-order mark"));
  }
  EXPECT_THAT(error_of(R"({"version": 1, "steps": [], "about": "\ud83d\ude00"})"),
              HasSubstr("write the character itself"));
}

TEST_F(BadScenarios, AFileOfAnotherSortIsCalledWhatItIs) {
  const std::string manifest = "apiVersion: v1\nkind: Service\nmetadata: {name: web}\n";
  for (const std::string& text : {manifest, "---\n" + manifest + "---\n" + manifest,
                                  std::string(R"({"apiVersion": "v1", "kind": "Service"})")}) {
    EXPECT_THAT(error_of(text),
                HasSubstr("this is a Kubernetes manifest of the kind Service, not a scenario"));
  }
  EXPECT_THAT(error_of(R"({"version": 1, "outcome": "pass", "results": []})"),
              HasSubstr("this is not a scenario: it has no 'steps', but 'outcome' and other keys"));
}

TEST_F(BadScenarios, NestingAndAliasesAreBounded) {
  EXPECT_THAT(error_of("steps: " + std::string(140, '[') + std::string(140, ']')),
              HasSubstr("nested more than 128 deep"));
  EXPECT_THAT(error_of(std::string(140, '{') + std::string(140, '}')),
              HasSubstr("nested more than 128 deep"));
  EXPECT_EQ(error_of("steps: &loop [*loop]"),
            "a.yaml:1:15: no value before this has the anchor '&loop'");
  const auto doubling = [](const std::string& seed, int times) {
    std::string text = "x-0: &0 " + seed;
    for (int i = 1; i <= times; ++i) text += fmt::format("\nx-{0}: &{0} [*{1}, *{1}]", i, i - 1);
    return text;
  };
  EXPECT_THAT(error_of(doubling("a", 30)), HasSubstr("more than 500000 values"));
  EXPECT_THAT(error_of(doubling(std::string(100'000, 'a'), 10)),
              HasSubstr("more than 16 MiB of text"));
  EXPECT_EQ(error_at("/dev/zero"), "/dev/zero: it is larger than 16 MiB");
}

TEST_F(BadScenarios, ACheckOfNothingNeverPasses) {
  folder.write("lease.yaml", "");
  folder.write("empty/notes.txt", "");
  EXPECT_EQ(error_at(folder.path() / "laese.yaml"),
            "laese.yaml: no such file or folder; did you mean 'lease.yaml'?");
  EXPECT_EQ(error_at(folder.path() / "nowhere/a.yaml"), "nowhere/a.yaml: no such file or folder");
  EXPECT_EQ(error_at(folder.path() / "empty"),
            "empty: no scenarios (*.yaml, *.yml, *.json) in this folder");
}

}  // namespace
}  // namespace stalemate::sim
