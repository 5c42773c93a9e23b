// Files of the real ports, in a folder.
#include <filesystem>
#include <fstream>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "stalemate/ports.hpp"
#include "stalemate/real.hpp"
#include "stalemate/runtime/hash.hpp"
#include "support/rig.hpp"
#include "support/scratch_folder.hpp"

namespace stalemate::test {
namespace {

class RealFiles : public testing::Test {
 protected:
  /// Runs `body` in a runtime of its own, and returns what its disk then holds.
  DiskEntries in_new_runtime(const std::function<void(Blocking&, Process&)>& body = nullptr) {
    live::RealRuntime runtime({.disks = folder.path()});
    DiskEntries entries;
    runtime.start(runtime.add_process("store"), [&](Process& process) {
      process.spawn(run_blocking(process, [&](Blocking& io) {
        if (body) body(io, io.process());
        entries = io.process().read_disk("");
        runtime.stop();
      }));
      return nullptr;
    });
    runtime.run(1min);
    return entries;
  }
  std::filesystem::path file_of(std::string_view key, std::string_view ending) const {
    return folder.path() / "store" / fmt::format("{:016x}.{}", hash_text(key), ending);
  }

  ScratchFolder folder;
};

TEST_F(RealFiles, OutliveTheRuntime) {
  const DiskEntries wanted{{"log", std::string("olXnew\0!", 8)}, {"moved", "dr"}};
  EXPECT_EQ(wanted, in_new_runtime([](Blocking& io, Process& process) {
              io.wait(process.write_disk("log", "old"));
              EXPECT_TRUE(io.wait(process.append_file("log", "new")));
              EXPECT_TRUE(io.wait(process.write_file("log", 2, "X")));
              EXPECT_TRUE(io.wait(process.write_file("log", 7, "!")));
              EXPECT_TRUE(io.wait(process.sync_file("log")));
              EXPECT_TRUE(io.wait(process.append_file("draft", "draft")));
              EXPECT_TRUE(io.wait(process.truncate_file("draft", 2)));
              EXPECT_TRUE(io.wait(process.rename_file("draft", "moved")));
              EXPECT_TRUE(io.wait(process.append_file("gone", "x")));
              EXPECT_TRUE(io.wait(process.remove_file("gone")));
            }));
  EXPECT_EQ(wanted, in_new_runtime());
}

TEST_F(RealFiles, ARenameThatWasCutShortIsFinishedAtTheNextStart) {
  in_new_runtime([](Blocking& io, Process& process) {
    io.wait(process.write_disk("draft", "new"));
    io.wait(process.write_disk("log", "old"));
  });
  std::ofstream(file_of("draft", "moving")) << "stalemate-disk 1 3\nlognew";
  EXPECT_EQ(in_new_runtime(), (DiskEntries{{"log", "new"}}));
  EXPECT_FALSE(std::filesystem::exists(file_of("draft", "moving")));
}

TEST_F(RealFiles, WhatTheSystemRefusesIsAnErrorAndTheNextOperationSeesTheTruth) {
  in_new_runtime([&](Blocking& io, Process& process) {
    io.wait(process.write_disk("log", "old"));
    std::filesystem::remove(file_of("log", "entry"));
    const Status appended = io.wait(process.append_file("log", "new"));
    ASSERT_EQ(outcome_of(appended), "interrupted");
    EXPECT_THAT(appended.error().message, testing::HasSubstr("No such file"));
    EXPECT_EQ(outcome_of(io.wait(process.read_file("log"))), "not-found");
  });
}

}  // namespace
}  // namespace stalemate::test
