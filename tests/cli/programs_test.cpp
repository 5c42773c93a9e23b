// The built programs, for what only a process of its own can show.
#include <csignal>
#include <thread>

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#include "stalemate/fuzz/engines.hpp"
#include "support/scratch_folder.hpp"

namespace stalemate::test {
namespace {

using testing::HasSubstr;

const std::string command = STALEMATE_PROGRAM;
const std::string fuzz_target = STALEMATE_PROGRAM "-libfuzzer";
const std::string scenario = STALEMATE_SOURCE_DIR "/scenarios/revision-stale-cache.yaml";

class Programs : public testing::Test {
 protected:
  /// In the scratch folder, with its output in the file "log".
  pid_t start(std::vector<std::string> words, bool under_debugger = false) {
    std::vector<char*> arguments;
    arguments.reserve(words.size() + 1);
    for (std::string& word : words) arguments.push_back(word.data());
    arguments.push_back(nullptr);
    const pid_t child = ::fork();
    if (child != 0) return child;
    const int file = ::open((scratch / "log").c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600);
    ::dup2(file, STDOUT_FILENO);
    ::dup2(file, STDERR_FILENO);
    if (under_debugger) ::ptrace(PTRACE_TRACEME, 0, nullptr, nullptr);
    if (::chdir(scratch.path().c_str()) == 0) ::execv(arguments.front(), arguments.data());
    ::_exit(127);
  }

  /// Its exit status, or minus the signal that stopped or ended it.
  static int wait_for(pid_t child) {
    int status = 0;
    ::waitpid(child, &status, 0);
    if (WIFSTOPPED(status)) return -WSTOPSIG(status);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
  }

  std::string log() const { return text_of(scratch / "log"); }
  void await_log(std::string_view text) const {
    for (int tries = 0; tries < 6000 && log().find(text) == std::string::npos; ++tries) {
      std::this_thread::sleep_for(20ms);
    }
    EXPECT_THAT(log(), HasSubstr(text));
  }

  ScratchFolder scratch;
};

TEST_F(Programs, BreakAtStopsADebuggerAndWithoutOneSaysHowToStartIt) {
  const std::vector<std::string> words{command, "run", scenario, "--break-at", "20"};
  EXPECT_EQ(wait_for(start(words)), 2);
  EXPECT_THAT(log(), HasSubstr("gdb -ex run --args"));

  const pid_t child = start(words, true);
  ASSERT_EQ(wait_for(child), -SIGTRAP) << "a traced program stops as it starts";
  ::ptrace(PTRACE_CONT, child, nullptr, nullptr);
  ASSERT_EQ(wait_for(child), -SIGTRAP);
  EXPECT_EQ(log(), "");
  ::ptrace(PTRACE_DETACH, child, nullptr, nullptr);
  EXPECT_EQ(wait_for(child), 0);
}

TEST_F(Programs, SigtermEndsACampaignWithItsReport) {
  const pid_t child = start({command, "fuzz", "--time", "5m", "--seed", "1", "--jobs", "2",
                             "--defect", "finalizing-blanket-ban", "--out", "out"});
  await_log("found");
  ::kill(child, SIGTERM);
  EXPECT_EQ(wait_for(child), 1) << log();
  EXPECT_THAT(text_of(scratch / "out/summary.json"), HasSubstr("\"interrupted\": true"));
}

TEST_F(Programs, ASuspendedCampaignLosesNoTimeAndWakesToNoHang) {
  const pid_t child = start({"/usr/bin/setsid", command, "fuzz", "--time", "3s", "--seed", "1",
                             "--hang-limit", "3s", "--only", "objects", "--out", "out"});
  await_log("seed 1");
  ::kill(-child, SIGSTOP);
  std::this_thread::sleep_for(4s);
  ::kill(child, SIGTERM);
  ::kill(-child, SIGCONT);
  EXPECT_EQ(wait_for(child), 3);
  EXPECT_THAT(log(), HasSubstr("interrupted before its limit"));
  EXPECT_FALSE(exists(scratch / "out/findings"));
}

TEST_F(Programs, ThePlainFuzzTargetIsNoPassIfItTestedNothingOrWasInterrupted) {
  if (!fuzz::has_libfuzzer()) GTEST_SKIP() << "no libFuzzer";
  EXPECT_EQ(wait_for(start({fuzz_target, scratch.write("damaged.yaml", "{{")})), 3);
  EXPECT_THAT(log(), testing::AllOf(HasSubstr("nothing ran"), HasSubstr("an input was skipped")));
  EXPECT_EQ(wait_for(start({fuzz_target, "-help=1"})), 0);

  const pid_t child = start({fuzz_target, "-seed=1"});
  await_log("INITED");
  ::kill(child, SIGTERM);
  EXPECT_EQ(wait_for(child), 3);
  EXPECT_THAT(log(), HasSubstr("interrupted before its limit"));
}

TEST_F(Programs, ACampaignHoldsItsFolderUntilItIsKilledAndThenGoesOn) {
  const std::vector<std::string> words{command,  "fuzz", "--time",   "5m",
                                       "--seed", "1",    "--defect", "finalizing-blanket-ban",
                                       "--out",  "out"};
  const pid_t first = start(words);
  await_log("found");
  EXPECT_EQ(wait_for(start(words)), 2);
  EXPECT_THAT(log(), HasSubstr("another campaign is running"));
  ::kill(first, SIGKILL);
  EXPECT_EQ(wait_for(first), -SIGKILL);

  const pid_t second = start(words);
  await_log("going on after");
  ::kill(second, SIGINT);
  EXPECT_EQ(wait_for(second), 1) << log();
  EXPECT_EQ(wait_for(start({command, "run", "out/findings"})), 1);
}

TEST_F(Programs, ThePlainFuzzTargetTakesLibFuzzersFlagsAndSeesTheCoresEdges) {
  if (!fuzz::has_libfuzzer()) GTEST_SKIP() << "no libFuzzer";
  const std::string defect = "revision-duplicate-on-stale-cache";
  scratch.write("corpus/seed.yaml", text_of(scenario));
  EXPECT_EQ(wait_for(start({fuzz_target, "-runs=20", "-seed=1", "corpus"})), 0) << log();
  // Under ASan, libFuzzer runs some inputs again to look for leaks, and so may pass its limit.
  EXPECT_THAT(log(), testing::ContainsRegex("#2[0-9]\tDONE +cov: [0-9]{3}"));
  EXPECT_GT(names_in_folder(scratch / "corpus").size(), 1);

  EXPECT_EQ(wait_for(start(
                {fuzz_target, "-runs=40", "-seed=1", "--defect=" + defect, "--out=out", "corpus"})),
            1);
  EXPECT_THAT(log(), testing::ContainsRegex("#4[0-9]\tDONE"));
  EXPECT_EQ(wait_for(start({command, "run", "out/findings"})), 1);
  EXPECT_THAT(log(), HasSubstr("history-minimal"));

  EXPECT_EQ(wait_for(start({fuzz_target, "--defect", defect})), 2);
  EXPECT_THAT(log(), HasSubstr("--defect=VALUE"));
}

}  // namespace
}  // namespace stalemate::test
