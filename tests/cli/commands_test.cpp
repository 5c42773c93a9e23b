#include <nlohmann/json.hpp>

#include "cli/command_fixture.hpp"
#include "stalemate/fuzz/engines.hpp"

namespace stalemate::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

using RunCommand = CommandTest;
using FuzzCommand = CommandTest;
using OtherCommands = CommandTest;

TEST_F(RunCommand, GivesOneResultForEachScenarioAndSeed) {
  scenario("all/a.yaml", "seed: 5\n" + risky_steps);
  scenario("all/b.yaml", "defects: [" + defect + "]\n" + risky_steps);
  scenario("all/c.yaml", "steps: [expect: {table: stamps, count: 1}]");
  scenario("all/d.yaml", "catches: [server-forgets-grants]\n" + risky_steps);
  EXPECT_EQ(stalemate({"run", scratch / "all", "--seeds", "2", "--json"}), 1);

  const json results = json::parse(out).at("results");
  std::vector<std::string> rows;
  for (const json& result : results) {
    rows.push_back(json({result.at("scenario"), result.at("seed"), result.at("outcome")}).dump());
  }
  EXPECT_THAT(rows, ElementsAre(R"(["a",5,"pass"])", R"(["a",6,"pass"])", R"(["b",1,"violation"])",
                                R"(["b",2,"violation"])", R"(["c",1,"failed-expectation"])",
                                R"(["c",2,"failed-expectation"])", R"(["d",1,"uncaught"])",
                                R"(["d",2,"uncaught"])"));
  EXPECT_NE(results[0].at("trace_hash"), results[1].at("trace_hash"));
  EXPECT_EQ(results[2].at("violations").at(0).at("invariant"), "observer-agrees");
  EXPECT_GT(results[2].at("violations").at(0).at("at_s"), 0);
}

TEST_F(RunCommand, PrintsAViolationWithTheCommandThatShowsItAgain) {
  const std::string file = scenario("a b.yaml", risky_steps);
  EXPECT_EQ(stalemate({"run", file}), 0);
  EXPECT_EQ(stalemate({"run", "--defect", defect, file, "--seed", "9", "--trace"}), 1);
  EXPECT_THAT(out, AllOf(HasSubstr("worker-0 -> server: acquire Lease a"),
                         HasSubstr("observer-agrees: the observer has the wrong holder"),
                         HasSubstr("step 2, break-streams"),
                         HasSubstr("run '" + file + "' --defect " + defect + " --seed 9\n")));
}

TEST_F(RunCommand, StrictFailsOnAWarning) {
  const std::string file = scenario("a.yaml", "steps: [stamp: {name: a}, drop: {lease: a}]");
  EXPECT_EQ(stalemate({"run", file, "--out", scratch / "out"}), 0);
  for (const std::string& text :
       {out, text_of(scratch / "out/junit.xml"), text_of(scratch / "out/summary.md"),
        text_of(scratch / "out/index.html")}) {
    EXPECT_THAT(text, HasSubstr("drop was refused"));
  }
  EXPECT_EQ(stalemate({"run", file, "--strict", "--junit", scratch / "junit.xml"}), 1);
  EXPECT_THAT(text_of(scratch / "junit.xml"),
              AllOf(HasSubstr("failures=\"1\""), HasSubstr("drop was refused")));
}

TEST_F(RunCommand, SaysInEveryFormWhatAScenarioDidNotTest) {
  const std::string file =
      scenario("a.yaml", "steps:\n  - stamp: {name: a}\n  - fail-calls: {process: worker-0}");
  EXPECT_EQ(stalemate({"run", file, "--seeds", "3", "--out", scratch / "out"}), 3);
  for (const char* name : {"junit.xml", "summary.json", "summary.md", "index.html"}) {
    EXPECT_THAT(text_of(scratch / "out" / name),
                testing::ContainsRegex("a.yaml.?:4.*fail-calls never took effect"))
        << name;
  }
  EXPECT_THAT(out, HasSubstr("a.yaml:4: step 2"));
  EXPECT_THAT(text_of(scratch / "out/junit.xml"), HasSubstr("errors=\"3\""));
}

TEST_F(RunCommand, ReplacesItsOwnReportButNotACampaigns) {
  const std::string file = scenario("a.yaml", risky_steps);
  EXPECT_EQ(stalemate({"run", file, "--out", scratch / "run", "--defect", defect}), 1);
  EXPECT_EQ(stalemate({"run", file, "--out", scratch / "run"}), 0);
  EXPECT_EQ(json::parse(text_of(scratch / "run/summary.json")).at("outcome"), "pass");
  EXPECT_EQ(stalemate({"fuzz", "--runs", "5", "--seed", "1", "--out", scratch / "fuzz"}), 0);
  expect_refusal({"run", file, "--out", scratch / "fuzz"}, "not empty");
}

TEST_F(RunCommand, NamesStayTextInEveryReport) {
  const std::string file = scenario("a.yaml", R"(name: "</script><b>]]>é名"
steps: [expect: {table: stamps, where: {name: "<b>"}, count: 1}])");
  EXPECT_EQ(stalemate({"run", file, "--out", scratch / "out"}), 1);
  for (const std::string page : {"out/index.html", "out/junit.xml"}) {
    EXPECT_THAT(text_of(scratch / page),
                AllOf(HasSubstr("é名"), Not(HasSubstr("<b>")), Not(HasSubstr("]]>"))));
  }
  EXPECT_EQ(json::parse(text_of(scratch / "out/summary.json"))["results"][0]["scenario"],
            "</script><b>]]>é名");
}

TEST_F(FuzzCommand, EachEngineSavesAFindingThatRunShowsAgainAndGoesOn) {
  for (const std::string engine : {"swarm", "libfuzzer"}) {
    if (engine == "libfuzzer" && !fuzz::has_libfuzzer()) GTEST_SKIP() << "no libFuzzer";
    EXPECT_EQ(stalemate({"fuzz", "--engine", engine, "--runs", "2000", "--seed", "1", "--jobs", "2",
                         "--defect", defect, "--out", scratch / engine, "--json"}),
              1);
    const json summary = json::parse(out);
    EXPECT_EQ(summary, json::parse(text_of(scratch / engine / "summary.json")));
    EXPECT_THAT(names_in_folder(scratch / engine),
                testing::IsSupersetOf({"findings", "index.html", "junit.xml"}));
    EXPECT_EQ(summary.at("runs"), 2000);
    EXPECT_EQ(summary.at("probes").at("total"), 2);
    for (const char* key : {"events", "mean_steps", "simulated_s", "cpu_s"}) {
      EXPECT_GT(summary.at(key), 0) << key;
    }
    ASSERT_EQ(summary.at("findings").size(), 1);
    EXPECT_GT(summary["findings"][0].at("count"), 1);
    EXPECT_EQ(stalemate({"run", summary["findings"][0].at("scenario")}), 1);
    ASSERT_GT(summary["findings"][0].at("story").size(), 4);
    for (const std::string line : summary["findings"][0].at("story"))
      EXPECT_THAT(out, HasSubstr(line));
  }
}

TEST_F(FuzzCommand, LibFuzzerGrowsACorpusThatTheSwarmReplaysAndMinimiseCuts) {
  if (!fuzz::has_libfuzzer()) GTEST_SKIP() << "no libFuzzer";
  const std::string corpus = scratch / "corpus";
  ASSERT_EQ(stalemate({"fuzz", "--engine", "libfuzzer", "--runs", "60", "--seed", "1", "--corpus",
                       corpus, "--out", scratch / "first"}),
            0);
  const std::size_t grown = names_in_folder(corpus).size();
  EXPECT_GT(grown, 10) << "the toy world has no edge counters, so abstract state must do this";
  EXPECT_EQ(stalemate({"corpus", "minimise", corpus}), 0);
  EXPECT_LT(names_in_folder(corpus).size(), grown);
  EXPECT_EQ(stalemate({"run", corpus}), 0);

  scenario("corpus/0.yaml", risky_steps);
  scratch.write("corpus/damaged.yaml", "{");
  EXPECT_EQ(stalemate({"fuzz", "--runs", "1", "--defect", defect, "--corpus", corpus, "--out",
                       scratch / "second"}),
            1);
  EXPECT_THAT(err, HasSubstr("warning: skipped " + corpus + "/damaged.yaml"));
}

TEST_F(FuzzCommand, FromSearchesAroundAScenarioWithItsDefects) {
  const std::string file = scenario("a.yaml", "defects: [server-forgets-grants]\n" + std::string(R"(
steps:
  - want: {lease: rare, answer: ok}
  - want: {worker: worker-1, lease: rare}
  - wait: 1s
  - expect: {table: claims, count: 1})"));
  EXPECT_EQ(
      stalemate({"fuzz", "--from", file, "--runs", "5000", "--stop-on-finding", "--seed", "1",
                 "--only", "crash", "--shrink-budget", "0", "--out", scratch / "out", "--json"}),
      1);
  EXPECT_THAT(text_of(json::parse(out)["findings"][0]["scenario"].get<std::string>()),
              AllOf(HasSubstr("lease: rare"), HasSubstr("crash:"), Not(HasSubstr("expect:"))));
}

TEST_F(OtherCommands, ExploreSaysHowManyPointsItTriedAndSkipped) {
  const std::string file = scenario("a.yaml", "steps: [stamp: {name: a}]");
  EXPECT_EQ(stalemate({"explore", file, "--out", scratch / "clean", "--json"}), 0);
  EXPECT_EQ(json::parse(out).at("points"), json({{"tried", 4}, {"skipped", 0}}));
  EXPECT_EQ(stalemate({"explore", scenario("b.yaml", risky_steps), "--defect", defect, "--out",
                       scratch / "broken"}),
            1);
  EXPECT_THAT(out, HasSubstr("first in run 0"));
}

TEST_F(OtherCommands, ShrinkWritesAFileThatStillFails) {
  const std::string file = scenario("a.yaml", "defects: [" + defect + "]\n" + risky_steps);
  EXPECT_EQ(stalemate({"shrink", file}), 1);
  const std::string printed = out;
  EXPECT_THAT(printed, AllOf(HasSubstr("want"), Not(HasSubstr("stamp"))));
  EXPECT_EQ(stalemate({"shrink", file, "--out", scratch / "small.yaml"}), 1);
  EXPECT_EQ(text_of(scratch / "small.yaml"), printed);
  EXPECT_EQ(stalemate({"run", scratch / "small.yaml"}), 1);
}

TEST_F(OtherCommands, ListGivesALineOfHelpForEachAndTheKeysOfOne) {
  for (const auto& [topic, name] : std::map<std::string, std::string>{{"verbs", "want"},
                                                                      {"tables", "claims"},
                                                                      {"invariants", "one-holder"},
                                                                      {"probes", "lease-refused"},
                                                                      {"defects", defect},
                                                                      {"subsystems", "leases"},
                                                                      {"world", "workers"}}) {
    EXPECT_EQ(stalemate({"list", topic}), 0);
    EXPECT_THAT("\n" + out, testing::ContainsRegex("\n" + name + " +[A-Z]"));
  }
  EXPECT_EQ(stalemate({"list", "verbs", "want", "--json"}), 0);
  EXPECT_EQ(json::parse(out)["verbs"][0]["keys"][1]["type"], "text, required");
}

}  // namespace
}  // namespace stalemate::test
