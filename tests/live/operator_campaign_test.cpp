// `fuzz` and `explore` with samples, from the command line to the night's report.
#include "operator_fixture.hpp"

namespace stalemate::test {
namespace {

using testing::HasSubstr;

class OperatorCampaigns : public OperatorCommand {
 protected:
  int fuzz(const std::string& folder, Words flags, const Words& command) {
    flags.insert(flags.begin(), {"fuzz", "--install", crd, "--samples", sample, "--seed", "1",
                                 "--out", scratch / folder});
    return with_program(flags, command);
  }
  int fuzz_with(const std::string& install, const std::string& samples,
                const Words& command = widgets()) {
    return with_program({"fuzz", "--install", install, "--samples", samples, "--runs", "1", "--out",
                         scratch / "out"},
                        command);
  }
};

TEST_F(OperatorCampaigns, AFindingGoesThroughTheWholeNight) {
  const Words mistaken = widgets("never-lets-go");
  for (const std::string shard : {"0", "1"})
    fuzz("shards/" + shard, {"--runs", "6", "--shard", shard + "/2"}, mistaken);
  const auto report = [&](const std::string& folder, const Words& command) {
    return with_program({"report", scratch / "shards", "--out", scratch / folder, "--history",
                         scratch / "history.db", "--accepted", scratch / "accepted.json", "--json"},
                        command);
  };
  scratch.write("accepted.json", R"({"version": 1, "accepted": {}})");
  ASSERT_EQ(report("first", mistaken), 1) << out << err;
  const nlohmann::json findings = nlohmann::json::parse(out).at("findings");
  const auto stuck = std::ranges::find(findings, "deletion-completes", [](const auto& one) {
    return one.at("invariant").template get<std::string>();
  });
  ASSERT_NE(stuck, findings.end()) << out;
  EXPECT_LE(stuck->at("steps"), 3);

  for (const nlohmann::json& finding : findings) {
    EXPECT_EQ(stalemate({"accept", finding.at("id"), "--reason", "known", "--from",
                         scratch / "first", "--accepted", scratch / "accepted.json"}),
              0)
        << err;
  }
  EXPECT_EQ(report("first", mistaken), 0) << out << err;

  // The file needs nothing beside it.
  std::filesystem::remove(crd);
  EXPECT_EQ(with_program({"promote", stuck->at("scenario"), "--to", scratch / "kept"}, widgets()),
            0)
      << out << err;
  EXPECT_EQ(with_program({"run", scratch / "kept"}, mistaken), 1) << out << err;
  EXPECT_EQ(with_program({"run", scratch / "kept"}, widgets()), 0) << out << err;
}

TEST_F(OperatorCampaigns, AimedFaultsFindAMistakeThatNeedsOneAndJobsChangeNothing) {
  std::vector<nlohmann::json> findings;
  for (const std::string jobs : {"1", "2"}) {
    // The second of many shards starts with a batch of faults.
    ASSERT_EQ(fuzz(jobs,
                   {"--shard", "1/8", "--runs", "190", "--jobs", jobs, "--stop-on-finding",
                    "--shrink-budget", "0", "--json"},
                   widgets("starts-over")),
              1)
        << out << err;
    findings.push_back(nlohmann::json::parse(out).at("findings").at(0));
    EXPECT_EQ(findings.back().at("invariant"), "wanted-not-removed");
  }
  EXPECT_EQ(text_of(findings[0].at("scenario").get<std::string>()),
            text_of(findings[1].at("scenario").get<std::string>()));
}

TEST_F(OperatorCampaigns, ExploreTakesSamplesInThePlaceOfAFile) {
  EXPECT_EQ(with_program({"explore", "--install", crd, "--samples", sample, "--stop-on-finding",
                          "--shrink-budget", "0", "--out", scratch / "out"},
                         widgets("starts-over")),
            1)
      << out << err;
  EXPECT_THAT(out, HasSubstr("the program deleted a ConfigMap that was wanted"));
  EXPECT_EQ(with_program({"explore", "--install", crd}, widgets()), 2);
  EXPECT_THAT(err, HasSubstr("either a scenario's FILE or --samples"));
}

TEST_F(OperatorCampaigns, EachMistakeInTheCommandIsNamed) {
  EXPECT_EQ(fuzz_with(scratch / "crds.yaml", sample), 2);
  EXPECT_THAT(err, HasSubstr("crds.yaml"));

  const std::string other =
      scratch.write("other.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}");
  EXPECT_EQ(fuzz_with(other, sample), 2);
  EXPECT_THAT(err,
              HasSubstr("sample.yaml:1: Widget demo: no CustomResourceDefinition of its kind"));

  const std::string refused = scratch.write(
      "refused.yaml",
      "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: demo}\nspec:\n  size: 0\n");
  EXPECT_EQ(fuzz_with(crd, refused), 2);
  EXPECT_THAT(err, HasSubstr("refused.yaml:5: Widget demo: "));
  EXPECT_THAT(err, HasSubstr("spec.size"));

  EXPECT_EQ(fuzz_with(crd, sample, {"./no-such-manager"}), 3);
  EXPECT_THAT(err, HasSubstr("'./no-such-manager' could not be started"));

  EXPECT_EQ(stalemate({"fuzz", "--samples", sample}), 2);
  EXPECT_THAT(err, HasSubstr("--samples needs a command"));
  EXPECT_FALSE(std::filesystem::exists(scratch / "out"));
}

TEST_F(OperatorCampaigns, AProgramThatIgnoresTheSamplesIsInconclusiveAndQuoted) {
  const Words idle{
      "bash",
      "-c",
      std::string(prelude) +
          "call $kubernetes GET $maps >/dev/null; echo 'only watching namespace shop'; sleep 1d",
      "bash",
      ".",
      "{kubernetes}",
      "{consul}"};
  EXPECT_EQ(fuzz_with(crd, sample, idle), 3);
  EXPECT_THAT(err, HasSubstr("never acted on a sample"));
  EXPECT_THAT(err, HasSubstr("it asked to list ConfigMap"));
  EXPECT_THAT(err, HasSubstr("only watching namespace shop"));
}

}  // namespace
}  // namespace stalemate::test
