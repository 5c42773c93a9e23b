// Clock, calls, crashes, disk and randomness, on both runtimes.
#include <set>

#include "runtime/ports_fixture.hpp"

namespace stalemate::test {

INSTANTIATE_TEST_SUITE_P(On, ThePorts, testing::Values("simulator", "real"),
                         [](const auto& test) { return test.param; });

namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::Pair;

Result<std::string> echo_unless_empty(const Say& request) {
  if (request.text.empty()) return Error{Code::invalid, "empty"};
  return request.text;
}

TEST_P(ThePorts, ASleepLastsAtLeastItsTime) {
  perform([&](Blocking& io) {
    const Instant start = client().now();
    const WallTime wall_start = client().wall_time();
    io.sleep(20ms);
    EXPECT_GE(client().now() - start, 20ms);
    EXPECT_GT(client().wall_time(), wall_start);
  });
}

TEST_P(ThePorts, ATimerDoesNotWaitForALongerOneThatWasSetBefore) {
  for (const Duration delay : {forever, Duration(1h), Duration(-1s), Duration(2ms)}) {
    begin([this, delay](Blocking& io) {
      io.sleep(delay);
      note(to_text(delay));
    });
  }
  await_notes(2);
  EXPECT_THAT(journal, ElementsAre("-1s", "2ms"));
}

TEST_P(ThePorts, ACancelledTimerNeverRings) {
  Callbacks callbacks(client());
  const Callbacks::Timer cancelled = callbacks.after(1ms, [this] { note("cancelled"); });
  callbacks.after(2ms, [this] { note("kept"); });
  client().run_ready();
  cancelled.cancel();
  client().run_ready();
  await_notes(1);
  EXPECT_THAT(journal, ElementsAre("kept"));
}

TEST_P(ThePorts, ACallEndsWithItsReplyOrItsError) {
  perform([&](Blocking& io) { note(ask(io, "unserved")); });
  server().serve<Say>(echo_unless_empty);
  perform([&](Blocking& io) {
    note(ask(io, "hello"));
    note(ask(io, ""));
  });
  EXPECT_THAT(journal, ElementsAre("invalid", "hello", "invalid"));
}

TEST_P(ThePorts, AnAnswerAfterTheTimeoutIsNotTakenForTheNextCalls) {
  // It answers the first call only when the second has come.
  Callbacks serving(server());
  std::function<void(Result<std::string>)> first;
  serving.serve<Say>([&](const Say& request, auto reply) {
    if (!first) {
      first = reply;
      return;
    }
    first(std::string("stale"));
    serving.after(5ms, [reply, text = request.text] { reply(text); });
  });
  perform([&](Blocking& io) {
    note(ask(io, "first", 10ms));
    note(ask(io, "second"));
  });
  EXPECT_THAT(journal, ElementsAre("timeout", "second"));
}

TEST_P(ThePorts, ARelayedCallKeepsItsOrigin) {
  const Address store = runtime->add("store");
  Address origin = Address::nobody;
  runtime->process(store).serve<Say>([&](const Say& request) {
    origin = runtime->process(store).current_task().origin.process;
    return echo_unless_empty(request);
  });
  server().serve<Say>([&](const Say& request) {
    return run_blocking(server(),
                        [store, request](Blocking& io) { return io.call(store, request); });
  });
  perform([&](Blocking& io) { EXPECT_EQ(ask(io, "hello"), "hello"); });
  EXPECT_EQ(origin, client_address);
}

TEST_P(ThePorts, ProcessesThatChatterForEverStarveNoTimer) {
  server().serve<Say>(echo_unless_empty);
  begin([this](Blocking& io) {
    for (;;) ask(io, "again");
  });
  perform([&](Blocking& io) {
    io.sleep(5ms);
    note("woke");
  });
  EXPECT_THAT(journal, ElementsAre("woke"));
}

TEST_P(ThePorts, AnExceptionThatNobodyCatchesLeavesTheLoop) {
  begin([](Blocking& io) {
    io.sleep(1ms);
    throw std::range_error("thrown");
  });
  EXPECT_THROW(runtime->run_until([] { return false; }), std::range_error);
}

TEST_P(ThePorts, ACallToAProcessThatIsDownTimesOut) {
  runtime->crash(server_address);
  perform([&](Blocking& io) { EXPECT_EQ(ask(io, "hello", 10ms), "timeout"); });
}

TEST_P(ThePorts, ARequestOutlivesItsSenderAndNothingOfItsReachesTheSuccessor) {
  server().serve<Say>([this](const Say& request) {
    note("served " + request.text);
    return echo_unless_empty(request);
  });
  const std::uint32_t incarnation = client().ports().incarnation();
  begin([this](Blocking& io) { note(ask(io, "old", 1ms)); });
  reboot(client_address);
  EXPECT_EQ(client().ports().incarnation(), incarnation + 1);
  perform([&](Blocking& io) {
    const Instant start = client().now();
    io.sleep(10ms);
    EXPECT_GE(client().now() - start, 10ms);
    note(ask(io, "new"));
  });
  EXPECT_THAT(journal, ElementsAre("served old", "served new", "new"));
}

TEST_P(ThePorts, OnlyFinishedWritesSurviveACrash) {
  perform([&](Blocking& io) { io.wait(client().write_disk("kept", "1")); });
  begin([this](Blocking& io) { io.wait(client().write_disk("kept", "2")); });
  begin([this](Blocking& io) { io.wait(client().write_disk("lost", "3")); });
  reboot(client_address);
  perform([&](Blocking& io) { io.wait(client().write_disk("next", "4")); });
  EXPECT_THAT(client().read_disk(""), ElementsAre(Pair("kept", "1"), Pair("next", "4")));
  EXPECT_THAT(server().read_disk(""), IsEmpty());
}

TEST_P(ThePorts, WritesLandInOrderAndAreReadByPrefix) {
  for (const std::string key : {"log/2", "log/1", "log/3", "meta", "log"}) {
    begin([this, key](Blocking& io) { io.wait(client().write_disk(key, "old")); });
  }
  begin([this](Blocking& io) { io.wait(client().write_disk("log/1", "new")); });
  perform([&](Blocking& io) { io.wait(client().erase_disk("log/3")); });
  EXPECT_THAT(client().read_disk("log/"), ElementsAre(Pair("log/1", "new"), Pair("log/2", "old")));
}

TEST_P(ThePorts, JitterVariesAndKeepsItsBound) {
  std::set<Duration> drawn;
  for (int draw = 0; draw < 100; ++draw) drawn.insert(client().jitter(1s, "site"));
  EXPECT_GT(drawn.size(), 50U);
  EXPECT_GE(*drawn.begin(), 0s);
  EXPECT_LT(*drawn.rbegin(), 1s);
}

}  // namespace
}  // namespace stalemate::test
