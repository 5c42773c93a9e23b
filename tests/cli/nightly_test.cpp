#include "cli/nightly_fixture.hpp"

namespace stalemate::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Nightly : public NightlyTest {
 protected:
  /// Of the last summary printed: what must not depend on how the work was divided or interrupted.
  json essence() const {
    const json summary = json::parse(out);
    json kept{summary.at("runs"), summary.at("events"), summary.at("probes"), summary.at("faults")};
    for (const json& finding : summary.at("findings")) {
      kept.push_back({finding.at("id"), finding.at("count"), finding.at("first_run"),
                      text_of(finding.at("scenario").get<std::string>())});
    }
    return kept;
  }
};

TEST_F(Nightly, ShardsMergeToTheWholeCampaignEvenIfMovedOrRunTwice) {
  ASSERT_EQ(shard("whole", "0/1"), 1);
  const json whole = essence();
  for (const char* index : {"0", "1", "2"})
    shard(std::string("parts/") + index, std::string(index) + "/3");
  shard("parts/again", "1/3");
  rename(scratch / "parts", scratch / "moved");
  EXPECT_EQ(report("moved"), 1);
  remove_all(scratch / "moved");
  EXPECT_EQ(essence(), whole);
}

TEST_F(Nightly, AMissingShardIsNamedAndIsNoPass) {
  fuzz("parts/0", {"--runs", "6", "--seed", "1", "--shard", "0/3"});
  fuzz("parts/2", {"--runs", "6", "--seed", "1", "--shard", "2/3"});
  EXPECT_EQ(report("parts"), 3);
  EXPECT_THAT(out, HasSubstr("shard 1/3 (swarm, seed 1) is missing"));
  EXPECT_THAT(text_of(scratch / "report-1/junit.xml"), HasSubstr("errors=\"1\""));

  fuzz("parts/1", {"--runs", "6", "--seed", "1", "--shard", "1/3"});
  EXPECT_EQ(stalemate({"report", scratch / "parts", "--out", scratch / "report-1"}), 0);
  shard("parts/other", "0/1");
  expect_refusal({"report", scratch / "parts", "--out", scratch / "new"}, "not of one night");
  expect_refusal({"report", scratch / "parts/other", "--out", scratch / "report-1"}, "not empty");
  expect_refusal({"report", scratch / "report-1", "--out", scratch / "new"}, "no campaign here");
}

TEST_F(Nightly, AFinishedCampaignIsGivenAgainOnlyForItsOwnSeedSettingsAndBuild) {
  const std::vector<std::string> words{"fuzz", "--runs", "5", "--out", scratch / "out"};
  ASSERT_EQ(fuzz("out", {"--runs", "5", "--seed", "7"}), 0);
  const std::string first = out;
  EXPECT_EQ(fuzz("out", {"--runs", "5", "--seed", "7", "--jobs", "2"}), 0);
  EXPECT_EQ(out, first);

  const auto refuses = [&](std::vector<std::string> flags, const std::string& cause) {
    flags.insert(flags.begin(), words.begin(), words.end());
    expect_refusal(flags, cause);
  };
  refuses({}, "only --seed 7 gives that result again");
  refuses({"--seed", "8"}, "--seed was '7' and not '8'");
  refuses({"--seed", "7", "--defect", defect}, "--defect was");
  refuses({"--seed", "7", "--only", "crash"}, "--only was");
  json summary = json::parse(first);
  summary["build"] = "0.0.1-00000000";
  scratch.write("out/summary.json", summary.dump());
  refuses({"--seed", "7"}, "build was '0.0.1-00000000'");
  scratch.write("out/summary.json", first.substr(0, 100));
  refuses({"--seed", "7"}, "summary.json: it is damaged");
}

TEST_F(Nightly, ACampaignThatCouldNotWriteGoesOnToTheSameResult) {
  ASSERT_EQ(shard("whole", "0/1"), 1);
  const json whole = essence();

  // A campaign that has only begun, and a file in the way of its findings.
  json begun = json::parse(out);
  begun.merge_patch(
      json::parse(R"({"interrupted": true, "runs": 0, "events": 0, "findings": []})"));
  for (const char* key : {"probes", "premises", "faults"}) begun[key]["runs"] = json::object();
  scratch.write("out/checkpoint.json", begun.dump());
  scratch.write("out/findings", "");
  ASSERT_EQ(shard("out", "0/1"), 3);
  EXPECT_THAT(err, HasSubstr("cannot write"));
  EXPECT_EQ(report("out"), 1) << "the checkpoint has the finding";
  EXPECT_THAT(out, HasSubstr("stopped unfinished"));

  remove(scratch / "out/findings");
  EXPECT_EQ(fuzz("out", {"--runs", "120", "--defect", defect}), 1) << "it keeps its seed";
  EXPECT_THAT(err, testing::ContainsRegex("going on after [1-9]"));
  EXPECT_EQ(essence(), whole);
  EXPECT_FALSE(exists(scratch / "out/checkpoint.json"));
}

TEST_F(Nightly, AnAcceptedFindingFailsNoNightAndItsReasonStaysText) {
  shard("out", "0/1");
  const std::string id = json::parse(out)["findings"][0].at("id");
  const std::string file = accepted;
  EXPECT_EQ(report("out"), 1);

  const std::string reason = "</script><b> a\"b'c ]]> $(id) | [x](y)\n# é名";
  ASSERT_EQ(accept(id, reason), 0);
  EXPECT_EQ(report("out", {"--accepted", file, "--history", scratch / "history.db"}), 0);
  EXPECT_EQ(json::parse(out)["findings"][0].at("accepted"), reason);
  for (const std::string page : {"junit.xml", "summary.md"}) {
    EXPECT_THAT(text_of(scratch / "report-2" / page),
                AllOf(HasSubstr("é名"), Not(HasSubstr("<b>")), Not(HasSubstr("]]>"))));
  }
  EXPECT_THAT(text_of(scratch / "report-2/summary.md"), HasSubstr(R"(\| \[x\]\(y\) \# é名 |)"));

  expect_refusal({"accept", "../x", "--reason", "r", "--accepted", file}, "not a finding's ID");
  expect_refusal({"accept", "one-holdr-00000000", "--reason", "r", "--accepted", file},
                 "mean 'one-holder'");
  expect_refusal({"accept", id, "--reason", " ", "--accepted", file}, "must not be empty");
  scratch.write("accepted.json", "{");
  expect_refusal({"accept", id, "--reason", "r", "--accepted", file, "--from", scratch / "out"},
                 "damaged");
  EXPECT_EQ(text_of(file), "{");
}

TEST_F(Nightly, PromoteMakesAScenarioThatCatchesTheDefectThatMattered) {
  const std::string finding =
      scenario("f.yaml", "defects: [server-forgets-grants, " + defect + "]\n" + risky_steps);
  EXPECT_EQ(stalemate({"promote", finding, "--to", scratch / "kept"}), 0);
  EXPECT_THAT(text_of(scratch / "kept/f.yaml"),
              AllOf(HasSubstr("catches: [" + defect + "]"), Not(HasSubstr("defects"))));
  EXPECT_EQ(stalemate({"run", scratch / "kept", "--strict"}), 0);

  scratch.write("kept/f.yaml", "mine");
  expect_refusal({"promote", finding, "--to", scratch / "kept"}, "other content");
  expect_refusal({"promote", finding, "--to", scratch / "kept", "--name", "../x"}, "no '/'");
  expect_refusal({"promote", scenario("g.yaml", "defects: [" + defect + "]\n" + quiet_steps),
                  "--to", scratch / "kept"},
                 "guard against nothing");
}

}  // namespace
}  // namespace stalemate::test
