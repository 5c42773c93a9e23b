#include "program_fixture.hpp"

namespace stalemate::test {
namespace {

using testing::HasSubstr;

class ProgramCampaigns : public ProgramCommand {
 protected:
  /// It retries a create that timed out, and for ever takes "already exists" for a failure.
  const Words stubborn{"bash",
                       "-c",
                       std::string(prelude) + R"sh(
    hello >/dev/null; sleep 6
    until [ "$(make_map mine)" = 201 ]; do echo "<b>try""ing</b> again"; sleep 55; done
    sleep 1d)sh",
                       "bash",
                       ".",
                       "{kubernetes}",
                       "{consul}"};
};

TEST_F(ProgramCampaigns, ExploreFindsShrinksAndTellsWithTheProgramsLog) {
  const std::string file = scenario("steps: [apply-configmap: {name: given}, wait: 3s]");
  const std::string night = scratch / "night";
  ASSERT_EQ(
      with_program({"explore", file, "--stop-on-finding", "--out", night, "--json"}, stubborn), 1)
      << out << err;
  const nlohmann::json summary = nlohmann::json::parse(out);
  EXPECT_EQ(summary.at("deterministic"), true);
  ASSERT_EQ(summary.at("findings").size(), 1) << out;
  const nlohmann::json& finding = summary["findings"][0];
  EXPECT_EQ(finding.at("invariant"), "goes-quiet");
  EXPECT_EQ(finding.at("repeats"), nlohmann::json({{"count", 1}, {"failed", 1}}));
  const std::string id = finding.at("id");
  EXPECT_THAT(text_of(night + "/findings/" + id + ".html"),
              HasSubstr("&#60;b&#62;trying&#60;/b&#62; again"));

  const std::string saved = finding.at("scenario");
  EXPECT_EQ(with_program({"run", saved}, stubborn), 1) << out << err;
  EXPECT_THAT(out, testing::ContainsRegex("replay: stalemate run [^\n]* -- bash -c"));
  EXPECT_EQ(with_program({"shrink", saved}, stubborn), 1) << out << err;
  EXPECT_EQ(stalemate({"run", saved}), 2) << "the world has no such process without the program";

  EXPECT_EQ(stalemate({"report", night, "--out", scratch / "merged"}), 2);
  EXPECT_THAT(err, HasSubstr("these campaigns ran with a program"));
  EXPECT_EQ(with_program({"report", night, "--out", scratch / "merged"}, stubborn), 1)
      << out << err;
}

TEST_F(ProgramCampaigns, JobsShareAFixedPortAndGiveTheSameRuns) {
  std::vector<nlohmann::json> summaries;
  for (const std::string jobs : {"1", "2"}) {
    with_program({"fuzz", "--only", "apply-configmap,crash", "--runs", "4", "--seed", "1", "--jobs",
                  jobs, "--shrink-budget", "0", "--json", "--out", scratch / jobs},
                 copier("go"));
    summaries.push_back(nlohmann::json::parse(out));
    EXPECT_EQ(summaries.back().at("inconclusive"), 0) << out;
  }
  EXPECT_EQ(summaries[0].at("runs"), 4);
  EXPECT_EQ(summaries[0].at("events"), summaries[1].at("events"));
  EXPECT_EQ(summaries[0].at("program").at("requests"), summaries[1].at("program").at("requests"));
}

TEST_F(ProgramCampaigns, AProgramThatNeverChangesAnythingIsNoPass) {
  const Words idle{"bash",         "-c",      std::string(prelude) + "hello; sleep 1d", "bash", ".",
                   "{kubernetes}", "{consul}"};
  EXPECT_EQ(with_program({"fuzz", "--only", "apply-configmap,pause", "--runs", "3", "--seed", "1",
                          "--out", scratch / "out"},
                         idle),
            3)
      << out << err;
  EXPECT_THAT(out, HasSubstr("the program never changed anything"));
}

TEST_F(ProgramCampaigns, AProgramsFlagsNeedACommand) {
  EXPECT_EQ(stalemate({"fuzz", "--replace", "kubelet"}), 2);
  EXPECT_THAT(err, HasSubstr("--replace needs a command"));
  EXPECT_EQ(with_program({"fuzz", "--replace", "kublet"}, {"true"}), 2);
  EXPECT_THAT(err, HasSubstr("these can be replaced"));
}

}  // namespace
}  // namespace stalemate::test
