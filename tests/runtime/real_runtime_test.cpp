// What the real runtime has beyond the ports.
#include <thread>

#include <gmock/gmock.h>

#include "stalemate/ports.hpp"
#include "stalemate/real.hpp"
#include "stalemate/records/object_requests.hpp"
#include "support/scratch_folder.hpp"

namespace stalemate::test {
namespace {

using live::RealRuntime;
using testing::ElementsAre;
using testing::Pair;

/// Runs `function` as a new process, until it returns.
void run_process(RealRuntime& runtime, const std::function<void(Blocking&)>& function) {
  runtime.start(runtime.add_process("only"), [&](Process& process) {
    process.spawn(run_blocking(process, [&](Blocking& io) {
      function(io);
      runtime.stop();
    }));
    return nullptr;
  });
  runtime.run();
}

TEST(TheRealRuntime, KeepsDisksAndIncarnationsFromOneProgramToTheNext) {
  const ScratchFolder folder;
  const std::string odd("a/\n\0 b", 6);
  {
    RealRuntime first({.disks = folder.path()});
    run_process(first, [&](Blocking& io) {
      io.wait(io.process().write_disk(odd, " \n" + odd));
      io.wait(io.process().write_disk("erased", "bytes"));
      io.wait(io.process().erase_disk("erased"));
    });
  }
  RealRuntime second({.disks = folder.path()});
  run_process(second, [&](Blocking& io) {
    EXPECT_THAT(io.process().read_disk(""), ElementsAre(Pair(odd, " \n" + odd)));
    EXPECT_EQ(io.process().ports().incarnation(), 2U);
  });
}

TEST(TheRealRuntime, NamesADamagedDiskFile) {
  const ScratchFolder folder;
  folder.write("only/0.entry", "stalemate-disk 99 3\nkeybytes");
  RealRuntime runtime({.disks = folder.path()});
  EXPECT_THAT(
      [&] { runtime.add_process("only"); },
      testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("0.entry: it is damaged")));
}

TEST(TheRealRuntime, PassesOnLogLinesAndRefusesANameThatIsTaken) {
  std::string logged;
  RealRuntime runtime({.log = [&](std::string_view process, std::string_view line) {
    logged = fmt::format("{}: {}", process, line);
  }});
  run_process(runtime, [](Blocking& io) { io.process().log("line {}", 1); });
  EXPECT_EQ(logged, "only: line 1");
  EXPECT_THROW(runtime.add_process("only"), std::invalid_argument);
}

TEST(TheRealRuntime, CanBeStoppedFromAnotherThreadAndRunAgain) {
  RealRuntime runtime;
  std::thread stopper([&] { runtime.stop(); });
  runtime.run();
  stopper.join();
  bool slept = false;
  run_process(runtime, [&](Blocking& io) {
    io.sleep(1ms);
    slept = true;
  });
  EXPECT_TRUE(slept);
}

TEST(TheRealRuntime, RunsAnObjectStoreWithKindsOfOnesOwn) {
  static constexpr std::string_view kind = "Widget";
  RealRuntime runtime;
  const Address api = live::add_object_store(runtime, {{kind}});
  run_process(runtime, [&](Blocking& io) {
    const core::ObjectKey key{kind, {"default", "owned"}};
    const core::OwnerReference gone{.kind = kind, .name = "gone", .uid = core::Uid{1}};
    EXPECT_TRUE(io.call(api, core::CreateObject{{.key = key, .owners = {gone}}}));
    for (int round = 0; round < 30'000 && io.call(api, core::GetObject{key}); ++round)
      io.sleep(1ms);
    EXPECT_TRUE(io.call(api, core::GetObject{key}).failed_with(Code::not_found)) << "uncollected";
  });
}

}  // namespace
}  // namespace stalemate::test
