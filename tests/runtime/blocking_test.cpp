#include "stalemate/runtime/blocking.hpp"

#include <stdexcept>

#include <gmock/gmock.h>

#include "support/rig.hpp"

namespace stalemate::test {
namespace {

using testing::ElementsAre;

class BlockingCalls : public testing::Test, protected Rig {
 protected:
  BlockingCalls() {
    server().serve<Say>([this](const Say& request) -> Result<std::string> {
      note("served " + request.text);
      return request.text;
    });
  }
  template <class Function>
  void begin(Function function) {
    start(client(), run_blocking(client(), function));
  }
  Result<std::string> send(Blocking& io, const std::string& text) const {
    return io.call(server_host.address(), Say{text});
  }
};

TEST_F(BlockingCalls, InterleaveAtEachWait) {
  for (const std::string name : {"a", "b"}) {
    begin([this, name](Blocking& io) {
      note(*send(io, name));
      io.sleep(name == "a" ? 2s : 1s);
      note(name + " done");
    });
  }
  run_for(1min);
  EXPECT_THAT(journal, ElementsAre("1ms served a", "1ms served b", "2ms a", "2ms b", "1s2ms b done",
                                   "2s2ms a done"));
}

TEST_F(BlockingCalls, NestAndPassOnResultsAndExceptions) {
  begin([this](Blocking& io) {
    note(
        io.wait(run_blocking(io.process(), [this](Blocking& inner) { return *send(inner, "x"); })));
    try {
      io.wait(run_blocking(io.process(), [](Blocking&) { throw std::runtime_error("inner"); }));
    } catch (const std::runtime_error& failure) {
      note(failure.what());
    }
    throw std::range_error("outer");
  });
  EXPECT_THROW(run_for(1s), std::range_error);
  EXPECT_THAT(journal, ElementsAre("1ms served x", "2ms x", "2ms inner"));
}

TEST_F(BlockingCalls, ACrashUnwindsTheStackAndNoDestructorCanSend) {
  struct Tidy {
    ~Tidy() { test->note(std::string(outcome_of(test->send_tidy(*io)))); }
    struct Sender {
      std::function<void(const std::string&)> note;
      std::function<Result<std::string>(Blocking&)> send_tidy;
    }* test;
    Blocking* io;
  };
  Tidy::Sender sender{[this](const std::string& text) { note(text); },
                      [this](Blocking& io) { return send(io, "tidy"); }};
  begin([&](Blocking& io) {
    const Tombstone stone(*this, "local");
    const Tidy tidy{&sender, &io};
    note(*send(io, "first"));
    note(*send(io, "second"));
  });
  run_for(2ms);
  client_host.crash();
  run_for(1min);
  EXPECT_THAT(journal, ElementsAre("1ms served first", "2ms first", "2ms interrupted",
                                   "2ms local destroyed", "3ms served second"));
}

TEST_F(BlockingCalls, ALoopThatSwallowsEverythingDoesNotSurviveACrash) {
  int laps = 0;
  begin([&](Blocking& io) {
    for (;;) {
      try {
        io.sleep(1s);
        ++laps;
      } catch (...) {  // NOLINT(bugprone-empty-catch): the point of the test
      }
    }
  });
  run_for(2500ms);
  client_host.crash();
  run_for(1min);
  EXPECT_EQ(laps, 2);
}

TEST_F(BlockingCalls, EachKeepsItsOwnExceptionWhileItWaitsInAHandler) {
  for (const int number : {1, 2}) {
    begin([this, number](Blocking& io) {
      try {
        try {
          throw std::runtime_error(std::to_string(number));
        } catch (...) {
          io.sleep(number * 1s);
          throw;
        }
      } catch (const std::runtime_error& failure) {
        note(failure.what());
      }
    });
  }
  EXPECT_EQ(std::current_exception(), nullptr);
  run_for(1min);
  EXPECT_THAT(journal, ElementsAre("1s 1", "2s 2"));
}

}  // namespace
}  // namespace stalemate::test
