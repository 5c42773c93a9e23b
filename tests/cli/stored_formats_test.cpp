// What users stored with any release still opens. See tests/formats/README.md.
#include <sstream>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "stalemate/cli/command_line.hpp"
#include "support/built_in_world.hpp"
#include "support/scratch_folder.hpp"

namespace stalemate::cli {
namespace {

class StoredFormats : public testing::Test {
 protected:
  StoredFormats() {
    std::filesystem::copy(STALEMATE_SOURCE_DIR "/tests/formats", scratch.path(),
                          std::filesystem::copy_options::recursive);
  }

  nlohmann::json answer_to(std::vector<std::string> words, int status) {
    words.insert(words.begin(), "stalemate");
    words.emplace_back("--json");
    std::ostringstream out;
    std::ostringstream err;
    EXPECT_EQ(run_command_line(test::built_in_world(), words, out, err), status) << err.str();
    EXPECT_THAT(err.str(), Not(testing::HasSubstr("skipped")));
    return nlohmann::json::parse(out.str());
  }

  const std::string finding = "deletion-completes-6cd5a218";
  test::ScratchFolder scratch;
};

TEST_F(StoredFormats, AScenarioPassesAndAFindingReplays) {
  EXPECT_EQ(answer_to({"run", scratch / "scenario-v1.yaml", "--strict"}, 0)["outcome"], "pass");
  const auto replay =
      answer_to({"run", scratch / ("campaign-v1/findings/" + finding + ".yaml")}, 1);
  EXPECT_EQ(replay["results"][0]["violations"][0]["invariant"], "deletion-completes");
}

TEST_F(StoredFormats, ACorpusEntryIsTheFirstRunOfACampaign) {
  const auto campaign = answer_to(
      {"fuzz", "--corpus", scratch / "corpus-v1", "--runs", "1", "--out", scratch / "out"}, 0);
  EXPECT_EQ(campaign["steps"], 17);
}

TEST_F(StoredFormats, ACampaignIsReportedWithItsHistoryAndItsAcceptedFindings) {
  // With another token it is a later night.
  auto summary = nlohmann::json::parse(test::text_of(scratch / "campaign-v1/summary.json"));
  summary["tokens"] = {"later"};
  scratch.write("campaign-v1/summary.json", summary.dump());
  const auto report =
      answer_to({"report", scratch / "campaign-v1", "--history", scratch / "history-v1.sqlite",
                 "--accepted", scratch / "accepted-v1.json", "--out", scratch / "out"},
                0);
  EXPECT_EQ(report["runs"], summary["runs"]);
  EXPECT_EQ(report["findings"][0]["id"], finding);
  EXPECT_EQ(report["findings"][0]["status"], "known");
  EXPECT_EQ(report["findings"][0]["accepted"], "It is a sample.");
}

TEST_F(StoredFormats, AHistoryAndAnAcceptanceWithTheirScenariosCoverALaterNight) {
  auto summary = nlohmann::json::parse(test::text_of(scratch / "campaign-v1/summary.json"));
  summary["tokens"] = {"later"};
  scratch.write("campaign-v1/summary.json", summary.dump());
  const auto report =
      answer_to({"report", scratch / "campaign-v1", "--history", scratch / "history-v2.sqlite",
                 "--accepted", scratch / "accepted-v2.json", "--out", scratch / "out"},
                0);
  EXPECT_EQ(report["night"], 2);
  EXPECT_EQ(report["findings"][0]["status"], "known");
  EXPECT_EQ(report["findings"][0]["accepted"], "It is a sample.");
}

TEST_F(StoredFormats, AReportWithAManifestIsReplaced) {
  answer_to({"run", scratch / "scenario-v1.yaml", "--out", scratch / "manifest-v1"}, 0);
  EXPECT_THAT(test::names_in_folder(scratch / "manifest-v1/findings"), testing::IsEmpty());
}

TEST_F(StoredFormats, ACheckpointIsReportedAsUnfinished) {
  const auto report = answer_to({"report", scratch / "unfinished-v1", "--out", scratch / "out"}, 3);
  EXPECT_EQ(report["runs"], 855);
  EXPECT_EQ(report["gaps"].size(), 1);
}

}  // namespace
}  // namespace stalemate::cli
