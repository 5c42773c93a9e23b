#include <gmock/gmock.h>

#include "support/rig.hpp"

namespace stalemate::test {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

class Calls : public ::testing::Test, public Rig {};

struct Memo {
  static constexpr std::string_view table = "memos";
  static std::string key_text() { return "memo"; }
  static std::string describe() { return "a memo"; }
};

/// Takes a second for each letter.
Task<Result<std::string>> repeat_slowly(Process& process, Say request) {
  co_await process.sleep(1s * request.text.size());
  co_return request.text;
}

Task<Result<std::string>> relay(Process& process, Address to, Say request) {
  co_await process.sleep(1ms);
  co_return co_await process.call(to, std::move(request));
}

Task<> say_twice(Rig& rig) {
  co_await say(rig, "ab", 1s);
  co_await say(rig, "cde");
}

void serve_slowly(Process& server) {
  server.serve<Say>([&server](const Say& request) { return repeat_slowly(server, request); });
}

TEST_F(Calls, APlainHandlerAnswersWithinTheRoundTrip) {
  server().serve<Say>([](const Say& request) -> Result<std::string> {
    if (request.text.empty()) return Error{Code::invalid, "empty"};
    return request.text + "!";
  });
  start(client(), say(*this, "hello"));
  start(client(), say(*this, ""));
  run_for(2ms);
  EXPECT_THAT(journal, ElementsAre("2ms hello!", "2ms invalid"));
  EXPECT_TRUE(simulation.queue().empty()) << "the timeouts must be cancelled";
}

TEST_F(Calls, HandlersThatWaitRunSideBySide) {
  serve_slowly(server());
  start(client(), say(*this, "abc"));
  start(client(), say(*this, "a"));
  run_for(1min);
  EXPECT_THAT(journal, ElementsAre("1s2ms a", "3s2ms abc"));
}

TEST_F(Calls, ALateAnswerIsNotTakenForThatOfTheNextCall) {
  serve_slowly(server());
  start(client(), say_twice(*this));
  run_for(1min);
  EXPECT_THAT(journal, ElementsAre("1s timeout", "4s2ms cde"));
}

TEST_F(Calls, ARequestThatNobodyServesIsRefused) {
  start(client(), say(*this, "hello"));
  run_for(1s);
  EXPECT_THAT(journal, ElementsAre("2ms invalid"));
}

TEST_F(Calls, ACancelledCallIsStillAppliedButNotHeard) {
  int served = 0;
  server().serve<Say>([&](const Say&) -> Result<std::string> { return std::to_string(++served); });
  Scope scope(client());
  scope.spawn(say(*this, "hello"));
  run_for(500us);
  scope.cancel();
  run_for(1min);
  EXPECT_EQ(served, 1);
  EXPECT_THAT(journal, IsEmpty());
}

TEST_F(Calls, AWriteIsChargedToTheFirstCallerThroughARelay) {
  sim::Host& store = simulation.add_host("store");
  store.restart();
  const Memo memo;
  server().serve<Say>(
      [&](const Say& request) { return relay(server(), store.address(), request); });
  store.process()->serve<Say>([&](const Say&) -> Result<std::string> {
    store.process()->publish<Memo>(nullptr, &memo);
    return std::string("stored");
  });
  std::vector<std::pair<Address, Address>> holders_and_writers;
  simulation.feed().on_change<Memo>([&](const ChangeOf<Memo>& change) {
    holders_and_writers.emplace_back(change.holder, change.writer.process);
  });

  start(client(), say(*this, "hello"));
  run_for(1s);
  store.process()->publish<Memo>(&memo, nullptr);
  EXPECT_THAT(holders_and_writers, ElementsAre(std::pair(store.address(), client().address()),
                                               std::pair(store.address(), store.address())));
}

}  // namespace
}  // namespace stalemate::test
