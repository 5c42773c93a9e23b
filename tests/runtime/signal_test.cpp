#include "stalemate/runtime/signal.hpp"

#include <gmock/gmock.h>

#include "support/rig.hpp"

namespace stalemate::test {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

class Signals : public ::testing::Test, public Rig {
 protected:
  void notify() {
    signal.notify();
    client().run_ready();
  }

  Signal signal{client()};
  Mutex mutex{client()};
  Scope scope{client()};
};

Task<> await_signal(Rig& rig, Signal& signal, std::string name, Duration timeout = forever) {
  const bool notified = co_await signal.wait(timeout);
  rig.note(name + (notified ? " notified" : " timed out"));
}

Task<> await_deadline(Rig& rig, Signal& signal, Instant deadline) {
  rig.note(co_await signal.wait_until(deadline) ? "notified" : "timed out");
}

Task<> hold_for_a_second(Rig& rig, Mutex& mutex, std::string name) {
  const Mutex::Lock lock = co_await mutex.lock();
  rig.note(name);
  co_await rig.client().sleep(1s);
}

TEST_F(Signals, WakeEveryWaiterOnceInOrder) {
  start(client(), await_signal(*this, signal, "first"));
  start(client(), await_signal(*this, signal, "second", 5s));
  run_for(1s);
  notify();
  notify();
  EXPECT_THAT(journal, ElementsAre("1s first notified", "1s second notified"));
  EXPECT_TRUE(simulation.queue().empty()) << "the timeout must be cancelled";
}

TEST_F(Signals, HaveNoMemory) {
  notify();
  start(client(), await_signal(*this, signal, "late", 1s));
  run_for(2s);
  EXPECT_THAT(journal, ElementsAre("1s late timed out"));
}

TEST_F(Signals, TheTokenOfAnEndedWaitDoesNotWakeTheNextInItsSlot) {
  start(client(), await_signal(*this, signal, "waiter", 1s));
  run_for(2s);
  start(client(), note_after(*this, client(), 5s, "sleeper"));
  notify();
  run_for(1min);
  EXPECT_THAT(journal, ElementsAre("1s waiter timed out", "7s sleeper"));
}

TEST_F(Signals, AWaiterSurvivesManyOthersTimingOut) {
  start(client(), await_signal(*this, signal, "patient"));
  for (int round = 0; round < 20; ++round) {
    start(client(), await_signal(*this, signal, "hasty", 1ms));
    run_for(1s);
  }
  journal.clear();
  notify();
  EXPECT_THAT(journal, ElementsAre("20s patient notified"));
}

TEST_F(Signals, AWaiterCancelledAfterTheNotificationDoesNotRun) {
  scope.spawn(await_signal(*this, signal, "cancelled"));
  run_for(1s);
  signal.notify();
  scope.cancel();
  client().run_ready();
  EXPECT_THAT(journal, IsEmpty());
}

TEST_F(Signals, DeadlinesMayBePastFutureOrNever) {
  run_for(2s);
  start(client(), await_deadline(*this, signal, Instant(1s)));
  start(client(), await_deadline(*this, signal, Instant(3s)));
  start(client(), await_deadline(*this, signal, Instant::max()));
  run_for(8s);
  notify();
  EXPECT_THAT(journal, ElementsAre("2s timed out", "3s timed out", "10s notified"));
}

TEST_F(Signals, AMutexAdmitsOneAtATimeInOrder) {
  for (const char* name : {"a", "b", "c"}) scope.spawn(hold_for_a_second(*this, mutex, name));
  run_for(5s);
  EXPECT_THAT(journal, ElementsAre("0s a", "1s b", "2s c"));
}

TEST_F(Signals, CancellingTheHolderFreesTheMutex) {
  Scope holder(client());
  holder.spawn(hold_for_a_second(*this, mutex, "holder"));
  scope.spawn(hold_for_a_second(*this, mutex, "next"));
  run_for(100ms);
  holder.cancel();
  client().run_ready();
  EXPECT_THAT(journal, ElementsAre("0s holder", "100ms next"));
}

}  // namespace
}  // namespace stalemate::test
