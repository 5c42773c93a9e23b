// What a crash and a pause do to a process, and what the disk keeps.
#include <gmock/gmock.h>

#include "support/rig.hpp"

namespace stalemate::test {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::Pair;

class Crashes : public ::testing::Test, public Rig {
 protected:
  void echo() {
    server().serve<Say>([this](const Say& request) -> Result<std::string> {
      note("served " + request.text);
      return request.text;
    });
  }
  static void reboot(sim::Host& host) {
    host.crash();
    host.restart();
  }
};

Task<> write(Process& process, std::string key, std::string bytes) {
  co_await process.write_disk(std::move(key), std::move(bytes));
}

Task<> erase(Process& process, std::string key) {
  co_await process.erase_disk(std::move(key));
}

struct Farewell {
  ~Farewell() { stream.send(box(Say{"goodbye"})); }
  Stream stream;
};

Task<> leave_politely(Rig& rig) {
  const Tombstone tombstone(rig, "frame");
  const Farewell farewell{rig.client().open(rig.server_host.address(), Say{})};
  co_await rig.client().sleep(forever);
}

Task<> note_first_input(Rig& rig, Stream stream) {
  const Answer input = co_await stream.next();
  rig.note(input ? "message" : input.error().message);
}

struct Component {
  Component(Rig& rig, Process& process) : tombstone(rig, "component") {
    rig.note("booted");
    process.spawn(work(rig, process));
  }
  static Task<> work(Rig& rig, Process& process) {
    const Tombstone tombstone(rig, "task");
    co_await process.sleep(forever);
  }
  Tombstone tombstone;
};

TEST_F(Crashes, NoDestructorReachesTheOutside) {
  server().accept<Say>(
      [this](const Say&, Stream stream) { return note_first_input(*this, std::move(stream)); });
  start(client(), leave_politely(*this));
  run_for(1s);
  client_host.crash();
  run_for(1s);
  EXPECT_THAT(journal, ElementsAre("1s frame destroyed", "1s1ms connection reset"));
}

TEST_F(Crashes, TasksGoBeforeTheComponentsThatTheyUse) {
  client_host.set_boot(
      [this](Process& process) { return std::make_shared<Component>(*this, process); });
  reboot(client_host);
  run_for(1s);
  client_host.crash();
  EXPECT_THAT(journal, ElementsAre("0s booted", "1s task destroyed", "1s component destroyed"));
  EXPECT_EQ(client_host.program<Component>(), nullptr);
}

TEST_F(Crashes, AnOldTimerDoesNotWakeTheSuccessor) {
  start(client(), note_after(*this, client(), 1s, "old"));
  reboot(client_host);
  start(client(), note_after(*this, client(), 5s, "new"));
  run_for(1min);
  EXPECT_THAT(journal, ElementsAre("5s new"));
}

TEST_F(Crashes, ARequestOutlivesItsSenderButItsAnswerDoesNotReachTheSuccessor) {
  echo();
  start(client(), say(*this, "old"));
  run_for(500us);
  reboot(client_host);
  start(client(), say(*this, "new"));
  run_for(1min);
  EXPECT_THAT(journal, ElementsAre("1ms served old", "1ms500us served new", "2ms500us new"));
}

TEST_F(Crashes, AnAnswerOutlivesItsSender) {
  echo();
  start(client(), say(*this, "hello"));
  run_for(1500us);
  server_host.crash();
  run_for(1min);
  EXPECT_THAT(journal, ElementsAre("1ms served hello", "2ms hello"));
}

TEST_F(Crashes, ACallToAProcessThatIsDownTimesOut) {
  server_host.crash();
  start(client(), say(*this, "hello"));
  run_for(1min);
  EXPECT_THAT(journal, ElementsAre("5s timeout"));
}

TEST_F(Crashes, OverlappingCrashesEndWithTheLast) {
  const auto incarnation = server_host.incarnation();
  server_host.crash();
  reboot(server_host);
  EXPECT_EQ(server_host.process(), nullptr);
  server_host.restart();
  EXPECT_NE(server_host.process(), nullptr);
  EXPECT_EQ(server_host.incarnation(), incarnation + 1);
}

TEST_F(Crashes, OnlyFinishedWritesSurvive) {
  start(client(), write(client(), "kept", "1"));
  run_for(1s);
  start(client(), write(client(), "kept", "2"));
  start(client(), write(client(), "lost", "3"));
  reboot(client_host);
  start(client(), write(client(), "next", "4"));
  run_for(1s);
  EXPECT_THAT(client().read_disk(""), ElementsAre(Pair("kept", "1"), Pair("next", "4")));
  EXPECT_THAT(server().read_disk(""), IsEmpty());
}

TEST_F(Crashes, WritesLandInOrderAndAreReadByPrefix) {
  for (const char* key : {"log/2", "log/1", "log/3", "meta", "log"}) {
    start(client(), write(client(), key, "old"));
  }
  start(client(), write(client(), "log/1", "new"));
  start(client(), erase(client(), "log/3"));
  run_for(1s);
  EXPECT_THAT(client().read_disk("log/"), ElementsAre(Pair("log/1", "new"), Pair("log/2", "old")));
}

TEST_F(Crashes, APauseDeliversEverythingLateAndInOrder) {
  echo();
  start(server(), note_after(*this, server(), 500us, "timer"));
  start(client(), say(*this, "first"));
  start(client(), say(*this, "second"));
  server_host.pause();
  server_host.pause();
  run_for(1s);
  server_host.resume();
  run_for(1s);
  EXPECT_THAT(journal, IsEmpty());
  server_host.resume();
  run_for(0s);
  EXPECT_THAT(journal, ElementsAre("2s timer", "2s served first", "2s served second"));
}

TEST_F(Crashes, ATimerHeldByAPauseDiesWithItsProcess) {
  start(server(), note_after(*this, server(), 1ms, "old"));
  server_host.pause();
  run_for(1s);
  reboot(server_host);
  server_host.resume();
  start(server(), note_after(*this, server(), 1s, "new"));
  run_for(1min);
  EXPECT_THAT(journal, ElementsAre("2s new"));
}

TEST_F(Crashes, ARequestHeldByAPauseDiesWithItsProcess) {
  start(client(), say(*this, "hello"));
  server_host.pause();
  run_for(1s);
  reboot(server_host);
  echo();
  server_host.resume();
  run_for(1min);
  EXPECT_THAT(journal, ElementsAre("5s timeout"));
}

}  // namespace
}  // namespace stalemate::test
