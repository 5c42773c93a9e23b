// The fault model of the simulated disk, through the verbs of a small world.
#include "stalemate/sim/kernel/disk.hpp"

#include <bit>
#include <set>

#include <gmock/gmock.h>

#include "stalemate/world.hpp"
#include "support/play.hpp"
#include "support/rig.hpp"

namespace stalemate::sim {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::IsSupersetOf;

struct DiskOrder {
  using Reply = Done;
  std::string what;
  std::string bytes;
  Subject subject() const { return {what, "File", {}, {}, true}; }
};

Task<Status> obey_disk_order(Process* process, DiskOrder order) {
  if (order.what == "append") co_return co_await process->append_file("log", order.bytes);
  if (order.what == "sync") co_return co_await process->sync_file("log");
  if (order.what == "rename") co_return co_await process->rename_file("log", "moved");
  if (order.what == "read") co_return status_of(co_await process->read_file("log"));
  co_await process->write_disk("log", order.bytes);
  co_return Done{};
}

Task<Status> send_disk_order(Stage& stage, std::string what, Value args) {
  co_return co_await stage.user().call(stage.address("store"),
                                       DiskOrder{std::move(what), args["bytes"].text()}, 2s);
}

WorldType disk_world(bool has_disk = true) {
  WorldType world;
  world.add_process({.name = "store", .has_disk = has_disk}, [](Process& process, Stage&) {
    process.serve<DiskOrder>(std::bind_front(obey_disk_order, &process));
    return nullptr;
  });
  world.add_process({"other"}, [](Process&, Stage&) { return nullptr; });
  for (const std::string what : {"append", "sync", "rename", "read", "replace"}) {
    world.add_request({what}, {param::text("bytes", "")}, [what](Stage& stage, Value args) {
      return send_disk_order(stage, what, std::move(args));
    });
  }
  world.settles_within(1s);
  return world;
}

/// What the store's only file holds at the end, with dots for zeros, under each of many seeds.
std::set<std::string> endings(const std::string& steps, const WorldType& world = disk_world()) {
  std::set<std::string> found;
  for (int seed = 1; seed <= 60; ++seed) {
    const auto look = [&](Stage& stage) {
      const DiskEntries files = stage.host("store").read_disk("");
      std::string bytes = files.empty() ? "no file" : files.front().second;
      std::ranges::replace(bytes, '\0', '.');
      found.insert(bytes);
    };
    const std::string text = fmt::format("seed: {}\nsteps: [{}]", seed, steps);
    EXPECT_EQ(test::complaints(test::play(world, text, {.on_passed = look})), "");
  }
  return found;
}

std::string crash_with(std::string_view fate) {
  return fmt::format("crash: {{process: store, for: 1ms, unsynced: {}}}, wait: 10ms, ", fate);
}

const std::string two_unsynced =
    "append: {bytes: S}, sync, append: {bytes: ab}, append: {bytes: cd}, ";

TEST(Disk, ACrashGivesUnsyncedEditsTheFateThatItsStepNames) {
  EXPECT_THAT(endings(two_unsynced + crash_with("lost")), ElementsAre("S"));
  EXPECT_THAT(endings(two_unsynced + crash_with("kept")), ElementsAre("Sabcd"));
  EXPECT_THAT(endings(two_unsynced + crash_with("torn")),
              ElementsAre("S", "S..", "Sa", "Sa.", "Sab", "Sab..", "Sabc", "Sabc."));
  EXPECT_THAT(endings(two_unsynced + crash_with("scrambled")), Contains("S..cd"));
  EXPECT_THAT(endings("append: {bytes: a}, " + crash_with("lost")), ElementsAre("no file"));
}

TEST(Disk, OtherwiseTheSeedChoosesButNeverTouchesWhatWasSynced) {
  const auto found = endings(two_unsynced + "crash: {process: store}");
  EXPECT_THAT(found, IsSupersetOf({"S", "Sabcd"}));
  EXPECT_GT(found.size(), 4U);
  EXPECT_THAT(found, testing::Each(testing::StartsWith("S")));
  EXPECT_THAT(endings(two_unsynced + "sync, crash: {process: store}"), ElementsAre("Sabcd"));
}

TEST(Disk, WhatOutlivesItsProcessInTheCacheIsStillNotDurable) {
  EXPECT_THAT(endings(two_unsynced + crash_with("cached")), ElementsAre("Sabcd"));
  EXPECT_THAT(endings(two_unsynced + crash_with("cached") + crash_with("lost")), ElementsAre("S"));
}

TEST(Disk, APowerCutLandsInsideTheOperationThatItNames) {
  EXPECT_THAT(
      endings("cut-power: {process: store, op: sync, nth: 2, unsynced: lost}, " + two_unsynced +
              "sync: {answer: timeout}, append: {bytes: e, answer: ok}, sync: {answer: ok}"),
      ElementsAre("Se"));
  EXPECT_THAT(
      endings("cut-power: {process: store, down: 1h}, replace: {bytes: a, answer: timeout}, "
              "settle, append: {bytes: b, answer: ok}"),
      ElementsAre("b"));
}

TEST(Disk, ARenameSyncsNoBytes) {
  EXPECT_THAT(endings("append: {bytes: a}, rename, " + crash_with("lost")), ElementsAre(""));
}

TEST(Disk, AFailedWriteMayBeDoneInPart) {
  EXPECT_THAT(
      endings("fail-disk: {process: store, op: write}, append: {bytes: ab, answer: timeout}"),
      ElementsAre("", "a", "ab"));
}

TEST(Disk, ASecondSyncMayNotMakeUpForAFailedOne) {
  const std::string steps =
      "fail-disk: {process: store, op: sync, times: 1}, append: {bytes: a}, "
      "sync: {answer: timeout}, append: {bytes: b}, sync: {answer: ok}, ";
  EXPECT_THAT(endings(steps), ElementsAre("ab"));
  EXPECT_THAT(endings(steps + crash_with("kept")), ElementsAre(".b", "ab"));
}

TEST(Disk, AFaultKeepsToItsOperationAndItsFiles) {
  const RunResult result = test::play(disk_world(), R"(steps:
    - fail-disk: {process: store, op: read}
    - fail-disk: {process: store, file: other}
    - append: {bytes: a, answer: ok}
    - read: {answer: timeout})");
  EXPECT_THAT(result.misses, IsEmpty());
  EXPECT_THAT(result.faults_in_effect, ElementsAre(0));
}

TEST(Disk, AFullOneRefusesWhatDoesNotFit) {
  EXPECT_THAT(endings("append: {bytes: a}, fill-disk: {process: store, free: 2}, "
                      "append: {bytes: bcd, answer: refused}, append: {bytes: ef, answer: ok}, "
                      "sync: {answer: ok}, settle, append: {bytes: g, answer: ok}"),
              ElementsAre("aefg"));
}

TEST(Disk, ASlowOperationHoldsUpThoseBehindItUntilTheFaultEnds) {
  EXPECT_THAT(endings("slow-disk: {process: store, by: 1h, times: 1, for: 5s}, "
                      "append: {bytes: a, answer: timeout}, append: {bytes: b, answer: timeout}, "
                      "append: {bytes: c, answer: ok}"),
              ElementsAre("abc"));
}

TEST(Disk, AFaultMayEndWhileAPauseHoldsTheProcess) {
  EXPECT_THAT(endings("slow-disk: {process: store, by: 2s, for: 3s}, "
                      "append: {bytes: a, background: true}, wait: 1500ms, "
                      "append: {bytes: b, background: true}, wait: 100ms, "
                      "pause: {process: store, for: 5s}, wait: 6s"),
              ElementsAre("ab"));
}

TEST(Disk, AWholeFileWriteWaitsOutErrorsAndAFullDisk) {
  for (const std::string fault : {"fail-disk", "fill-disk"}) {
    const std::string steps = "replace: {bytes: old}, " + fault +
                              ": {process: store}, replace: {bytes: new, answer: timeout}, ";
    EXPECT_THAT(endings(steps), ElementsAre("new"));
    EXPECT_THAT(endings(steps + crash_with("torn")), ElementsAre("old"));
  }
}

TEST(Disk, CorruptionNeedsTheWorldsLeaveAndStrikesAFileOnce) {
  WorldType world = disk_world();
  EXPECT_EQ(world.find_verb("corrupt-disk"), nullptr);
  allow_corruption(world);
  const auto damaged = [&](const char* kind) {
    return endings(
        fmt::format("replace: {{bytes: ab}}, corrupt-disk: {{process: store, damage: {}}}, "
                    "crash: {{process: store}}",
                    kind),
        world);
  };
  EXPECT_THAT(damaged("zeros"), ElementsAre("..", ".b", "a."));
  EXPECT_THAT(damaged("tail"), ElementsAre("", "a"));
  for (const std::string& bytes : damaged("bit")) {
    EXPECT_EQ(std::popcount<unsigned char>(bytes.at(0) ^ 'a') +
                  std::popcount<unsigned char>(bytes.at(1) ^ 'b'),
              1);
  }
  const std::string twice =
      "steps: [replace: {bytes: ab}, corrupt-disk: {process: store}, corrupt-disk: {process: "
      "store}]";
  EXPECT_THAT(test::play(world, twice).faults_in_effect, ElementsAre(1));
}

TEST(Disk, TheTraceShowsEachFaultWhereItStrikes) {
  Trace trace;
  test::play(
      disk_world(),
      "steps: [append: {bytes: ab}, fail-disk: {process: store}, read, " + crash_with("lost") + "]",
      {.trace = &trace});
  EXPECT_THAT(to_text(trace), HasSubstr("store: disk: read File log\n                step 2, "
                                        "fail-disk, hits store in its read of 'log', which fails"));
  EXPECT_THAT(
      to_text(trace),
      HasSubstr("step 4, crash, hits store in its unsynced edits of 'log', which are lost"));
}

TEST(Disk, FaultsNameOnlyAProcessThatDeclaresOne) {
  EXPECT_THAT([] { test::scenario_of(disk_world(), "steps: [fill-disk: {process: other}]"); },
              testing::ThrowsMessage<InputError>(HasSubstr("process with a disk")));
  EXPECT_EQ(disk_world(false).find_verb("fill-disk"), nullptr);
  const std::string steps = "steps: [append: {bytes: a}]";
  EXPECT_THAT(test::play(disk_world(false), steps).remarks, ElementsAre(HasSubstr("has_disk")));
  EXPECT_THAT(test::play(disk_world(), steps).remarks, IsEmpty());
}

}  // namespace
}  // namespace stalemate::sim
