#include <gmock/gmock.h>

#include "support/rig.hpp"

namespace stalemate::test {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

/// Notes all that arrives, and how the stream ends.
Task<> read_all(Rig& rig, Stream& stream, std::string reader, Duration timeout = forever) {
  while (true) {
    const Answer input = co_await stream.next(timeout);
    rig.note(reader + " " + (input ? (*input)->as<Say>()->text : input.error().message));
    if (!input) co_return;
  }
}

Task<> echo_stream(Rig& rig, Say opening, Stream stream) {
  stream.send(box(std::move(opening)));
  while (true) {
    const Answer input = co_await stream.next();
    if (!input) {
      rig.note("server " + input.error().message);
      co_return;
    }
    stream.send(*input);
  }
}

class Streams : public ::testing::Test, public Rig {
 protected:
  void accept_and_echo() {
    server().accept<Say>([this](const Say& opening, Stream stream) {
      return echo_stream(*this, opening, std::move(stream));
    });
  }
  Stream& open() { return opened.emplace(client().open(server_host.address(), Say{"hello"})); }
  void read(Duration timeout = forever) {
    readers.spawn(read_all(*this, *opened, "client", timeout));
    client().run_ready();
  }
  int break_all(sim::Network::Notice notice) {
    return simulation.network().break_streams([](auto&&...) { return true; }, notice);
  }

  std::optional<Stream> opened;
  Scope readers{client()};
};

TEST_F(Streams, CarryMessagesBothWays) {
  accept_and_echo();
  open().send(box(Say{"early"}));
  read();
  run_for(1s);
  opened->send(box(Say{"later"}));
  run_for(1s);
  EXPECT_THAT(journal, ElementsAre("2ms client hello", "2ms client early", "1s2ms client later"));
}

TEST_F(Streams, KeepTheirOrderHoweverLatencyVaries) {
  simulation.network().set_latency(1ms, 500ms);
  accept_and_echo();
  open();
  for (int number = 1; number <= 50; ++number) opened->send(box(Say{std::to_string(number)}));
  run_for(2s);
  read();
  ASSERT_EQ(journal.size(), 51U);
  for (int number = 1; number <= 50; ++number) {
    EXPECT_EQ(journal[number], "2s client " + std::to_string(number));
  }
}

TEST_F(Streams, ATimeoutLeavesTheStreamOpen) {
  accept_and_echo();
  open();
  read(1s);
  run_for(2s);
  opened->send(box(Say{"again"}));
  read();
  run_for(1s);
  EXPECT_THAT(journal,
              ElementsAre("2ms client hello", "1s2ms client stream silent", "2s2ms client again"));
}

TEST_F(Streams, BothEndsReadTheReasonForClosing) {
  accept_and_echo();
  open();
  read();
  run_for(1s);
  opened->close({Code::expired, "enough"});
  opened->send(box(Say{"ignored"}));
  client().run_ready();
  run_for(1s);
  EXPECT_THAT(journal, ElementsAre("2ms client hello", "1s client enough", "1s1ms server enough"));
}

TEST_F(Streams, DestroyingAnEndClosesIt) {
  accept_and_echo();
  open();
  opened.reset();
  run_for(1s);
  EXPECT_THAT(journal, ElementsAre("1ms server stream closed"));
}

TEST_F(Streams, AnOpeningThatNobodyAcceptsIsRefused) {
  open();
  read();
  run_for(1s);
  EXPECT_THAT(journal, ElementsAre("2ms client this process does not serve 'say'"));
}

TEST_F(Streams, AnOpeningToAProcessThatIsDownIsRefused) {
  server_host.crash();
  open();
  read();
  run_for(1s);
  EXPECT_THAT(journal, ElementsAre("2ms client connection refused"));
}

TEST_F(Streams, ACrashResetsThemAfterWhatWasSent) {
  accept_and_echo();
  open();
  read();
  run_for(1500us);
  server_host.crash();
  run_for(1s);
  EXPECT_THAT(journal, ElementsAre("2ms client hello", "2ms500us client connection reset"));
}

TEST_F(Streams, ARestartedProcessHearsNothingOfItsOldStreams) {
  accept_and_echo();
  open();
  run_for(1s);
  opened->send(box(Say{"for the old process"}));
  const EventNumber before = simulation.events();
  server_host.crash();
  server_host.restart();
  accept_and_echo();
  run_for(1s);
  EXPECT_EQ(simulation.events() - before, 2U) << "the restart and the reset";
  EXPECT_THAT(journal, IsEmpty());
}

TEST_F(Streams, BreakingLosesWhatIsInFlightAndTellsBothEnds) {
  accept_and_echo();
  open();
  read();
  run_for(1500us);
  EXPECT_EQ(break_all(sim::Network::Notice::at_once), 1);
  EXPECT_EQ(break_all(sim::Network::Notice::at_once), 0);
  run_for(1s);
  EXPECT_THAT(journal,
              ElementsAre("2ms500us client connection lost", "2ms500us server connection lost"));
}

TEST_F(Streams, ASilentBreakIsNoticedWithinThreeSeconds) {
  accept_and_echo();
  open();
  run_for(1s);
  read();
  journal.clear();
  break_all(sim::Network::Notice::by_timeout);
  run_for(999ms);
  EXPECT_THAT(journal, IsEmpty());
  run_for(2001ms);
  EXPECT_THAT(journal, Contains(::testing::EndsWith("connection lost")).Times(2));
}

}  // namespace
}  // namespace stalemate::test
