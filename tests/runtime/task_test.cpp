// Tasks, scopes and cancellation.
#include <stdexcept>

#include <gmock/gmock.h>

#include "support/rig.hpp"

namespace stalemate::test {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

class Tasks : public ::testing::Test, public Rig {};

Task<int> count_down(int depth) {
  if (depth == 0) co_return 0;
  co_return 1 + co_await count_down(depth - 1);
}

Task<> note_sum(Rig& rig, int calls) {
  int sum = 0;
  for (int call = 0; call < calls; ++call) sum += co_await count_down(2);
  rig.note(std::to_string(sum));
}

Task<> doze(Rig& rig, std::string name) {
  const Tombstone tombstone(rig, name);
  co_await rig.client().sleep(1s);
  rig.note(name + " woke");
}

Task<> doze_inside(Rig& rig) {
  const Tombstone tombstone(rig, "outer");
  co_await doze(rig, "inner");
}

Task<> throw_after_sleep(Process& process) {
  co_await process.sleep(1s);
  throw std::runtime_error("thrown");
}

Task<> catch_from_child(Rig& rig) {
  try {
    co_await throw_after_sleep(rig.client());
  } catch (const std::runtime_error& error) {
    rig.note(error.what());
  }
}

Task<> own_a_child(Rig& rig, Duration lifetime) {
  Scope children(rig.client());
  children.spawn(doze(rig, "child"));
  rig.note("spawned");
  co_await rig.client().sleep(lifetime);
}

Task<> cancel_after(Rig& rig, Duration delay, Scope& scope) {
  co_await rig.client().sleep(delay);
  scope.cancel();
}

TEST_F(Tasks, ManyAwaitsThatNeverParkDoNotGrowTheStack) {
  start(client(), note_sum(*this, 50'000));
  EXPECT_THAT(journal, ElementsAre("0s 100000"));
}

TEST_F(Tasks, ATaskThatIsNeverAwaitedNeverRuns) {
  {
    const Task<> unused = note_sum(*this, 1);
  }
  run_for(1s);
  EXPECT_THAT(journal, IsEmpty());
}

TEST_F(Tasks, SleepersWakeByTimeAndThenInOrder) {
  start(client(), note_after(*this, client(), 2s, "late"));
  start(client(), note_after(*this, client(), 1s, "first"));
  start(client(), note_after(*this, client(), 1s, "second"));
  start(client(), note_after(*this, client(), -1s, "overdue"));
  start(client(), note_after(*this, client(), forever, "never"));
  run_for(1h);
  EXPECT_THAT(journal, ElementsAre("0s overdue", "1s first", "1s second", "2s late"));
}

TEST_F(Tasks, AnExceptionReachesTheAwaiter) {
  start(client(), catch_from_child(*this));
  run_for(2s);
  EXPECT_THAT(journal, ElementsAre("1s thrown"));
}

TEST_F(Tasks, AnExceptionThatNobodyCatchesLeavesTheEventLoop) {
  start(client(), throw_after_sleep(client()));
  EXPECT_THROW(run_for(2s), std::runtime_error);
}

TEST_F(Tasks, CancellingUnwindsFromTheInsideAndRemovesTheTimer) {
  Scope scope(client());
  scope.spawn(doze_inside(*this));
  run_for(500ms);
  EXPECT_FALSE(scope.empty());
  scope.cancel();
  EXPECT_TRUE(scope.empty());
  EXPECT_TRUE(simulation.queue().empty());
  EXPECT_THAT(journal, ElementsAre("500ms inner destroyed", "500ms outer destroyed"));
}

TEST_F(Tasks, ATaskCancelledBeforeItsTurnNeverStarts) {
  Scope scope(client());
  scope.spawn(doze(*this, "cancelled"));
  scope.cancel();
  scope.spawn(note_after(*this, client(), 0s, "successor"));
  run_for(2s);
  EXPECT_THAT(journal, ElementsAre("0s successor"));
}

TEST_F(Tasks, AScopeCancelsItsTasksWhenItEnds) {
  start(client(), own_a_child(*this, 300ms));
  run_for(2s);
  EXPECT_THAT(journal, ElementsAre("0s spawned", "300ms child destroyed"));
}

TEST_F(Tasks, AFinishedTaskLeavesItsScope) {
  Scope scope(client());
  scope.spawn(doze(*this, "done"));
  run_for(2s);
  EXPECT_TRUE(scope.empty());
  EXPECT_THAT(journal, ElementsAre("1s done woke", "1s done destroyed"));
}

TEST_F(Tasks, CancellingReachesTheTasksOfNestedScopes) {
  Scope scope(client());
  scope.spawn(own_a_child(*this, 1h));
  start(client(), cancel_after(*this, 200ms, scope));
  run_for(2s);
  EXPECT_THAT(journal, ElementsAre("0s spawned", "200ms child destroyed"));
}

TEST_F(Tasks, ATaskThatIsDueAtTheSameInstantCanStillBeCancelled) {
  Scope scope(client());
  start(client(), cancel_after(*this, 1s, scope));
  scope.spawn(doze(*this, "victim"));
  run_for(2s);
  EXPECT_THAT(journal, ElementsAre("1s victim destroyed"));
}

}  // namespace
}  // namespace stalemate::test
