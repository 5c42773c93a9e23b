// deploy/run-shard, which stands between a batch engine and `stalemate fuzz`.
#include <cstdlib>
#include <filesystem>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <sys/wait.h>

#include "support/scratch_folder.hpp"

namespace stalemate::test {
namespace {

class ShardScript : public ::testing::Test {
 protected:
  /// The exit status of a shell command, in which `shard FLAG...` becomes shard 1 of 2.
  int shell(std::string_view commands) const {
    const int status = std::system(
        fmt::format(R"(cd '{}' && exec >log 2>&1; shard() {{ exec '{}' '{}' . 1/2 "$@"; }}; {})",
                    scratch.path().string(), STALEMATE_SOURCE_DIR "/deploy/run-shard",
                    STALEMATE_PROGRAM, commands)
            .c_str());
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }

  std::ptrdiff_t published() const {
    std::error_code absent;
    return std::distance(std::filesystem::directory_iterator(scratch.path() / "shards", absent),
                         {});
  }

  ScratchFolder scratch;
};

TEST_F(ShardScript, PublishesEachFinishedAttemptAndExitsZeroOnFindings) {
  scratch.write("bug.yaml",
                "version: 1\nworld: {clusters: {old: {}, new: {}}}\nsteps:\n"
                "- save-snapshot: {cluster: old, as: backup}\n"
                "- restore-snapshot: {cluster: new, from: backup}\n");
  const std::string_view attempt =
      "shard --seed 1 --runs 12 --from bug.yaml --defect restore-keeps-dead-nodes "
      "--shrink-budget 1";
  EXPECT_EQ(shell(attempt), 0);
  EXPECT_EQ(shell("ls shards/*/findings/members-match-catalog-*"), 0);
  EXPECT_EQ(shell(attempt), 0);
  EXPECT_EQ(published(), 2);
}

TEST_F(ShardScript, BadFlagsFailAndPublishNothing) {
  EXPECT_EQ(shell("shard --runs 4"), 2) << "shards must share a seed";
  EXPECT_EQ(shell("shard --seed 1 --engine none"), 2);
  EXPECT_EQ(published(), 0);
}

TEST_F(ShardScript, AStoppedShardFailsAndPublishesNothing) {
  EXPECT_EQ(shell(R"sh(shard --seed 1 --time 2m &
                     for try in $(seq 1200); do
                       if [ -n "$(ls attempts/*/)" ]; then break; fi
                       sleep 0.05
                     done
                     kill $! && wait $!)sh"),
            3);
  EXPECT_EQ(published(), 0);
}

}  // namespace
}  // namespace stalemate::test
