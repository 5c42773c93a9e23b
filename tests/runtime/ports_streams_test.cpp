// Streams, on both runtimes.
#include "runtime/ports_fixture.hpp"

namespace stalemate::test {
namespace {

using testing::ElementsAre;

/// The next message's text, or why there is none.
std::string next_on(Blocking& io, Stream& stream, Duration timeout = forever) {
  const Answer input = io.wait(stream.next(timeout));
  return input ? (*input)->as<Say>()->text : input.error().message;
}

/// Sends back the opening and every message, and notes how the stream ends.
Task<> mirror_stream(std::vector<std::string>* journal, Say opening, Stream stream) {
  stream.send(box(std::move(opening)));
  for (;;) {
    const Answer input = co_await stream.next();
    if (!input) {
      journal->push_back("server: " + input.error().message);
      co_return;
    }
    stream.send(*input);
  }
}

void accept_and_mirror(Process& server, std::vector<std::string>& journal) {
  server.accept<Say>([&journal](const Say& opening, Stream stream) {
    return mirror_stream(&journal, opening, std::move(stream));
  });
}

TEST_P(ThePorts, AStreamNeitherLosesNorReorders) {
  accept_and_mirror(server(), journal);
  perform([&](Blocking& io) {
    Stream stream = client().open(server_address, Say{"0"});
    for (int number = 1; number <= 200; ++number) stream.send(box(Say{std::to_string(number)}));
    for (int number = 0; number <= 200; ++number)
      EXPECT_EQ(next_on(io, stream), std::to_string(number));
  });
}

TEST_P(ThePorts, ATimeoutLeavesAStreamOpen) {
  accept_and_mirror(server(), journal);
  perform([&](Blocking& io) {
    Stream stream = client().open(server_address, Say{"hello"});
    EXPECT_EQ(next_on(io, stream), "hello");
    EXPECT_EQ(next_on(io, stream, 5ms), "stream silent");
    stream.send(box(Say{"again"}));
    EXPECT_EQ(next_on(io, stream), "again");
  });
}

TEST_P(ThePorts, BothEndsOfAStreamReadTheReasonForClosing) {
  accept_and_mirror(server(), journal);
  perform([&](Blocking& io) {
    Stream stream = client().open(server_address, Say{"hello"});
    next_on(io, stream);
    stream.close({Code::expired, "enough"});
    note("client: " + next_on(io, stream));
  });
  await_notes(2);
  EXPECT_THAT(journal, ElementsAre("client: enough", "server: enough"));
}

TEST_P(ThePorts, DestroyingAnEndClosesItsStream) {
  accept_and_mirror(server(), journal);
  client().open(server_address, Say{"hello"});
  await_notes(1);
  EXPECT_THAT(journal, ElementsAre("server: stream closed"));
}

TEST_P(ThePorts, AnOpeningIsRefusedIfNobodyAcceptsItOrTheProcessIsDown) {
  const auto open = [&](Blocking& io) {
    Stream stream = client().open(server_address, Say{"hello"});
    note(next_on(io, stream));
  };
  perform(open);
  runtime->crash(server_address);
  perform(open);
  EXPECT_THAT(journal, ElementsAre("this process does not serve 'say'", "connection refused"));
}

TEST_P(ThePorts, ACrashResetsAStreamAfterWhatWasSent) {
  accept_and_mirror(server(), journal);
  std::optional<Stream> stream;
  perform([&](Blocking& io) {
    next_on(io, stream.emplace(client().open(server_address, Say{"hello"})));
    stream->send(box(Say{"last"}));
    io.sleep(20ms);
  });
  reboot(server_address);
  perform([&](Blocking& io) {
    note(next_on(io, *stream));
    note(next_on(io, *stream));
  });
  EXPECT_THAT(journal, ElementsAre("last", "connection reset"));
}

TEST_P(ThePorts, NoDestructorReachesTheOutsideInACrash) {
  struct PartingWords {
    ~PartingWords() { stream.send(box(Say{"goodbye"})); }
    Stream stream;
  };
  server().accept<Say>([this](const Say&, Stream stream) {
    return run_blocking(server(), [this, own = std::move(stream)](Blocking& io) mutable {
      note("accepted");
      note(next_on(io, own));
    });
  });
  begin([this](Blocking& io) {
    const PartingWords words{client().open(server_address, Say{"hello"})};
    io.sleep(forever);
  });
  await_notes(1);
  runtime->crash(client_address);
  await_notes(2);
  EXPECT_THAT(journal, ElementsAre("accepted", "connection reset"));
}

}  // namespace
}  // namespace stalemate::test
