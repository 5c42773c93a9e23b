// No output flag replaces or deletes an input, or anything but an earlier output of its own sort.
#include <csignal>

#include <sys/resource.h>

#include "cli/nightly_fixture.hpp"
#include "stalemate/fuzz/corpus.hpp"
#include "stalemate/fuzz/files.hpp"
#include "support/play.hpp"

namespace stalemate::test {
namespace {

using testing::HasSubstr;

/// While it lives, a write past this size fails, as on a full disk.
class FileSizeLimit {
 public:
  explicit FileSizeLimit(rlim_t bytes) {
    ::getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit limit{bytes, before_.rlim_max};
    ::setrlimit(RLIMIT_FSIZE, &limit);
  }
  FileSizeLimit(const FileSizeLimit&) = delete;
  FileSizeLimit& operator=(const FileSizeLimit&) = delete;
  ~FileSizeLimit() {
    ::setrlimit(RLIMIT_FSIZE, &before_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  rlimit before_{};
  void (*handler_)(int) = std::signal(SIGXFSZ, SIG_IGN);
};

class OutputFlags : public NightlyTest {
 protected:
  int run_into_report(const std::string& file) { return stalemate({"run", file, "--out", folder}); }

  const std::string failing = scenario("a.yaml", "defects: [" + defect + "]\n" + risky_steps);
  const std::string passing = scenario("b.yaml", risky_steps);
  const std::filesystem::path folder = scratch / "report";
};

TEST_F(OutputFlags, ReplaceNoFileOfTheUsersByAnyName) {
  shard("out", "0/1");
  const std::vector<std::vector<std::string>> commands{
      {"run", failing, "--junit"},
      {"shrink", failing, "--out"},
      {"schema", "--out"},
      {"report", scratch / "out", "--out", folder, "--history"},
      {"accept", first_id(), "--reason", "r", "--from", scratch / "out", "--accepted"}};
  const std::string foreign = scratch.write("other.xml", "<?xml version=\"1.0\"?><testsuites/>");
  for (const std::string& file : {failing, passing, foreign}) {
    const std::string text = text_of(file);
    std::filesystem::create_symlink(file, file + ".soft");
    std::filesystem::create_hard_link(file, file + ".hard");
    for (const std::string& name : {file, file + ".soft", file + ".hard"}) {
      for (std::vector<std::string> words : commands) {
        words.push_back(name);
        expect_refusal(words, name);
        EXPECT_EQ(text_of(name), text);
      }
    }
  }
}

TEST_F(OutputFlags, ReplaceAnEarlierOutputOfTheSameSortOnly) {
  const std::vector<std::vector<std::string>> commands{
      {"run", failing, "--junit"}, {"shrink", failing, "--out"}, {"schema", "--out"}};
  for (const auto& first : commands) {
    for (const auto& second : commands) {
      const auto write = [&](std::vector<std::string> words) {
        words.push_back(scratch / (first[0] + second[0]));
        return stalemate(words);
      };
      ASSERT_LE(write(first), 1);
      EXPECT_EQ(write(second) == 2, first != second) << first[0] << ", then " << second[0];
    }
  }
  const std::string shrunk = scratch / "shrinkshrink";
  expect_refusal({"shrink", shrunk, "--out", shrunk}, "the input");
  scratch.write(shrunk, text_of(shrunk) + "# mine now\n");
  expect_refusal({"shrink", failing, "--out", shrunk}, "unedited");
}

TEST_F(OutputFlags, AReportIsNotReplacedByARunOfItsOwnFindings) {
  ASSERT_EQ(run_into_report(failing), 1);
  const std::string saved = folder / "findings/1-a.yaml";
  std::filesystem::create_symlink(saved, scratch / "link.yaml");
  for (const std::string& input :
       {saved, (folder / "findings").string(), (scratch / "link.yaml").string()}) {
    expect_refusal({"run", input, "--out", folder}, "the input");
  }
  EXPECT_EQ(names_in_folder(folder / "findings").size(), 3);
}

TEST_F(OutputFlags, AReportReplacesOnlyWhatItWroteAndNobodyEdited) {
  for (const bool has_manifest : {true, false}) {
    remove_all(folder);
    ASSERT_EQ(run_into_report(failing), 1);
    if (!has_manifest) remove(folder / ".manifest.json");
    for (const char* name : {"mine.html", "mine.yaml", "1-a.yaml"})
      scratch.write(folder / "findings" / name, "mine");
    EXPECT_EQ(run_into_report(failing), 2);
    EXPECT_THAT(err, HasSubstr("1-a.yaml: it is in the report's way"));
    EXPECT_EQ(run_into_report(passing), 0);
    EXPECT_THAT(names_in_folder(folder / "findings"),
                testing::ElementsAre("1-a.yaml", "mine.html", "mine.yaml"));
    EXPECT_EQ(text_of(folder / "findings/1-a.yaml"), "mine");
  }
}

TEST_F(OutputFlags, AReportDoesNotWriteThroughALinkInItsFolder) {
  ASSERT_EQ(run_into_report(passing), 0);
  remove(folder / "index.html");
  std::filesystem::create_symlink(failing, folder / "index.html");
  EXPECT_EQ(run_into_report(passing), 2);
  EXPECT_THAT(text_of(failing), HasSubstr("defects"));
}

TEST_F(OutputFlags, OneOutputDoesNotReplaceAnother) {
  EXPECT_EQ(stalemate({"run", passing, "--out", folder, "--junit", folder / "summary.json"}), 2);
  EXPECT_THAT(text_of(folder / "summary.json"), HasSubstr("\"results\""));
  for (int again = 0; again < 2; ++again) {
    EXPECT_EQ(stalemate({"run", passing, "--out", folder, "--junit", folder / "junit.xml"}), 0);
  }
}

TEST_F(OutputFlags, ACommandThatCouldNotWriteItsReportCanBeRepeated) {
  shard("out", "0/1");
  const std::string history = scratch / "history.db";
  for (const std::vector<std::string>& words : std::vector<std::vector<std::string>>{
           {"run", failing, "--out", folder},
           {"report", scratch / "out", "--out", folder, "--history", history}}) {
    remove_all(folder);
    {
      // Room for the manifest and a scenario, but not for a page.
      const FileSizeLimit full_disk(words[0] == "run" ? 2'000 : 5'000);
      ASSERT_EQ(stalemate({words.begin(), words.begin() + 4}), 3);
    }
    EXPECT_THAT(err, HasSubstr("cannot write"));
    EXPECT_EQ(stalemate(words), 1) << err;
    EXPECT_TRUE(exists(folder / "summary.json"));
  }
}

TEST_F(OutputFlags, TwoCommandsNeverShareAFolder) {
  shard("out", "0/1");
  create_directory(folder);
  const fuzz::FolderLock other(folder, 0s);
  expect_refusal({"run", passing, "--out", folder}, "another command");
  expect_refusal({"report", scratch / "out", "--out", folder}, "another command");
  expect_refusal({"corpus", "minimise", scratch / "out/findings", "--out", folder},
                 "another command");
  EXPECT_THAT(names_in_folder(folder), testing::IsEmpty());
}

TEST_F(OutputFlags, MinimiseRemovesNoEntryOfAnotherCorpus) {
  const auto plan = scenario_of(world, "steps: [wait: 1s, stamp: {name: a}, wait: 2s]").plan;
  fuzz::add_to_corpus(scratch / "all/part", {plan});
  const std::string mine = scenario("all/2031050200000000.yaml", "steps: [wait: 1s]");
  EXPECT_EQ(stalemate({"corpus", "minimise", scratch / "all/part", "--out", scratch / "all"}), 0);
  EXPECT_EQ(names_in_folder(scratch / "all/part").size(), 1);
  EXPECT_TRUE(std::filesystem::exists(mine));
}

}  // namespace
}  // namespace stalemate::test
