#include <map>
#include <set>

#include <gmock/gmock.h>

#include "stalemate/sim/random.hpp"
#include "support/rig.hpp"

namespace stalemate::sim {
namespace {

using test::Rig;
using test::Say;
using ::testing::ElementsAre;

TEST(EventQueues, AgreeWithASortedMapUnderPushesPopsAndCancels) {
  Random random(1);
  EventQueue queue;
  std::map<std::pair<Instant, int>, TimerId> model;
  std::vector<TimerId> spent;
  Instant now;
  for (int turn = 0; turn < 20'000; ++turn) {
    if (model.empty() || random.percent(turn % 400 < 200 ? 80 : 20)) {
      const Duration unit = random.percent(70) ? Duration(1ms) : Duration(1s);
      const Instant time = now + unit * random.below(8);
      const EventKind kind = random.pick(
          std::array{EventKind::timer, EventKind::action, EventKind::request, EventKind::disk});
      model.emplace(std::pair(time, turn), queue.push(time, kind));
    } else if (random.percent(50)) {
      now = model.begin()->first.first;
      ASSERT_EQ(queue.next_time(), now);
      const EventQueue::Slot slot = queue.pop();
      ASSERT_EQ(slot, model.begin()->second.slot);
      queue.release(slot);
      spent.push_back(model.extract(model.begin()).mapped());
    } else {
      const auto victim = std::next(model.begin(), static_cast<int>(random.below(model.size())));
      queue.cancel(victim->second);
      spent.push_back(model.extract(victim).mapped());
    }
    if (!spent.empty()) queue.cancel(random.pick(spent));
    ASSERT_EQ(queue.empty(), model.empty());
  }
}

TEST(EventQueues, CountOnlyMessagesAsInFlight) {
  EventQueue queue;
  queue.push(Instant(1s), EventKind::request);
  queue.push(Instant(2s), EventKind::timer);
  EXPECT_EQ(queue.in_flight(), 1U);
  queue.release(queue.pop());
  EXPECT_EQ(queue.in_flight(), 0U);
}

TEST(KeyedDraws, OneKeyIsUntouchedByTheDrawsOfAnother) {
  Draws alone(5);
  Draws crowded(5);
  std::set<std::uint64_t> seen;
  for (int turn = 0; turn < 10; ++turn) {
    crowded.next(2);
    const std::uint64_t draw = alone.next(1);
    EXPECT_EQ(crowded.next(1), draw);
    seen.insert(draw);
  }
  EXPECT_EQ(seen.size(), 10U);
  EXPECT_NE(Draws(5).next(1), Draws(6).next(1));
}

TEST(KeyedDraws, JitterCoversItsRangeAndNoMore) {
  const Rig rig;
  std::set<Duration> seen;
  for (int turn = 0; turn < 100; ++turn) seen.insert(rig.client().jitter(3us, "site"));
  EXPECT_THAT(seen, ElementsAre(0us, 1us, 2us));
  EXPECT_EQ(rig.client().jitter(0s, "site"), 0s);
  EXPECT_NE(rig.client().jitter(1h, "other"), rig.server().jitter(1h, "other"));
}

TEST(KeyedDraws, AForkDoesNotDependOnWhatWasDrawn) {
  Random used(3);
  used.next();
  EXPECT_EQ(used.fork("key").next(), Random(3).fork("key").next());
  EXPECT_NE(used.fork("key").next(), used.fork("other").next());
}

void echo_once(Rig& rig, const std::string& text) {
  rig.server().serve<Say>([&rig](const Say& request) -> Result<std::string> {
    rig.server().log("heard {}", request.text);
    return request.text;
  });
  rig.client().spawn(test::say(rig, text));
  rig.run_for(1s);
}

std::uint64_t hash_of_echo(std::uint64_t seed, const std::string& text, Duration most_latency) {
  Rig rig(seed);
  rig.simulation.network().set_latency(1ms, most_latency);
  echo_once(rig, text);
  return rig.simulation.trace_hash();
}

TEST(TraceHashes, FollowTimesAndSubjectsButNotTheSeedItself) {
  EXPECT_EQ(hash_of_echo(1, "a", 3ms), hash_of_echo(1, "a", 3ms));
  EXPECT_NE(hash_of_echo(1, "a", 3ms), hash_of_echo(2, "a", 3ms));
  EXPECT_EQ(hash_of_echo(1, "a", 1ms), hash_of_echo(2, "a", 1ms));
  EXPECT_NE(hash_of_echo(1, "a", 1ms), hash_of_echo(1, "b", 1ms));
}

TEST(Traces, HoldEachEventWithItsCauseAndChangeNothing) {
  Trace trace;
  Rig rig(1, &trace);
  echo_once(rig, "hello");
  EXPECT_EQ(to_text(trace),
            "   0.000000 #1 client: timer\n"
            "   0.000000 #2 server: timer\n"
            "   0.001000 #3 client -> server: say Text hello\n"
            "                heard hello\n"
            "   0.002000 #4 server -> client: answer to say Text hello: ok\n");
  EXPECT_EQ(trace.events.at(2).cause, 1U);
  EXPECT_EQ(trace.events.at(3).cause, 3U);
  EXPECT_EQ(rig.simulation.trace_hash(), hash_of_echo(1, "hello", 1ms));
}

TEST(Clocks, StopAtTheLimitAndRunWhatIsDueThere) {
  Rig rig;
  rig.simulation.at(Instant(2s), [&] { rig.note("action"); });
  rig.run_for(1s);
  EXPECT_EQ(rig.simulation.now(), Instant(1s));
  EXPECT_FALSE(rig.simulation.step(Instant()));
  EXPECT_EQ(rig.simulation.now(), Instant(1s)) << "time must not go back";
  rig.run_for(1s);
  EXPECT_THAT(rig.journal, ElementsAre("2s action"));
}

TEST(Feeds, DeferredWorkRunsAfterTheEventAndMayDeferMore) {
  Rig rig;
  Feed& feed = rig.simulation.feed();
  rig.simulation.act([&] {
    feed.after_event([&] {
      feed.after_event([&] { rig.note("last"); });
      rig.note("deferred");
    });
    rig.note("event");
  });
  EXPECT_THAT(rig.journal, ElementsAre("0s event", "0s deferred", "0s last"));
}

}  // namespace
}  // namespace stalemate::sim
