// deploy/github/history, against a repository in a folder.
#include <cstdlib>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <sys/wait.h>

#include "support/scratch_folder.hpp"

namespace stalemate::test {
namespace {

class HistoryScript : public ::testing::Test {
 protected:
  void SetUp() override { ASSERT_EQ(job("git init -q --bare ../origin"), 0) << "it needs git"; }

  /// The exit status of shell commands in a fresh checkout, in which `history` is the script.
  int job(std::string_view commands) {
    const int status =
        std::system(fmt::format(R"(cd '{0}' && exec >log 2>&1 && git init -q job{1} && cd job{1} &&
                       git remote add origin ../origin && PATH='{2}':$PATH && {3})",
                                scratch.path().string(), ++jobs,
                                STALEMATE_SOURCE_DIR "/deploy/github", commands)
                        .c_str());
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }
  int night(int run, std::string_view flag = "") {
    return job(fmt::format(
        "env history restore h {0} {1} && echo {0} >>h && env history save h {0} && cp h ../seen",
        run, flag));
  }

  ScratchFolder scratch;
  int jobs = 0;
};

TEST_F(HistoryScript, StartsOnlyWhenAskedAndNeverAgain) {
  EXPECT_EQ(night(1), 3);
  EXPECT_EQ(night(2, "--start"), 0) << text_of(scratch / "log");
  EXPECT_EQ(night(3, "--start"), 0) << text_of(scratch / "log");
  EXPECT_EQ(text_of(scratch / "seen"), "2\n3\n");
  rename(scratch / "origin", scratch / "away");
  EXPECT_EQ(night(4, "--start"), 3);
}

TEST_F(HistoryScript, IsNotRolledBackByAnOldNightOrByASlowOne) {
  ASSERT_EQ(night(1, "--start"), 0);
  ASSERT_EQ(job("env history restore h 2"), 0);
  const int slow = jobs;
  ASSERT_EQ(night(3), 0);
  EXPECT_EQ(job(fmt::format("cd ../job{} && env history save h 2", slow)), 3);
  EXPECT_EQ(night(1), 3);
  EXPECT_EQ(night(3), 0) << "the latest may be run again";
  EXPECT_EQ(text_of(scratch / "seen"), "1\n3\n3\n");
}

}  // namespace
}  // namespace stalemate::test
