// The modelled log: one order for all, leaders, and fencing.
#include <gmock/gmock.h>

#include "stalemate/core/log/log_service.hpp"
#include "stalemate/core/log/replica.hpp"
#include "support/rig.hpp"

namespace stalemate::core {
namespace {

using test::Say;
using ::testing::ElementsAre;

struct Transcript final : StateMachine {
  Answer apply(const Message& command, LogIndex /*index*/, ChangePublisher /*publisher*/) override {
    text += command.as<Say>()->text;
    return box(text);
  }
  std::shared_ptr<const StateMachine> copy() const override {
    return std::make_shared<Transcript>(*this);
  }
  void assign(const StateMachine& other) override {
    text = static_cast<const Transcript&>(other).text;
  }
  std::string text;
};

struct Voter {
  Voter(Process& process, Address log)
      : replica(process, log, transcript, {[](auto&&...) {}, [] {}, [] {}}) {}
  Transcript transcript;
  Replica replica;
};

struct DelayAppends : sim::Interceptor {
  void intercept(sim::Transit& transit) override {
    if (transit.leg == sim::Transit::Leg::request && transit.request.as<Append>() != nullptr) {
      transit.delay = 10s;
    }
  }
};

struct RepeatRequests : sim::Interceptor {
  void intercept(sim::Transit& transit) override { transit.duplicate_after = 1s; }
};

/// The rig's server is the log, and there are three voters.
class Logs : public ::testing::Test, public test::Rig {
 protected:
  Logs() {
    log_.emplace(server(), durable, 3);
    for (const char* name : {"first", "second", "third"}) {
      sim::Host& host = *hosts.emplace_back(&simulation.add_host(name));
      host.set_boot([this](Process& process) {
        return std::make_shared<Voter>(process, server_host.address());
      });
      host.restart();
    }
    run_for(2s);
  }
  ~Logs() override { simulation.destroy_processes(); }

  Voter& voter(int index) { return *hosts[index]->program<Voter>(); }

  Task<> note_append(int index, std::string text, Term term) {
    const auto reply = co_await voter(index).replica.append(Say{std::move(text)}, term);
    journal.push_back(reply ? *reply : std::string(test::outcome_of(reply)));
  }
  void append(int index, std::string text, Term term = 0) {
    start(*hosts[index]->process(), note_append(index, std::move(text), term));
  }

  Transcript durable;
  std::vector<sim::Host*> hosts;

 private:
  std::optional<LogService> log_;
};

TEST_F(Logs, EveryServerAppliesOneOrder) {
  append(2, "a");
  append(0, "b");
  append(1, "c");
  run_for(1s);
  EXPECT_THAT(journal, ElementsAre("a", "ab", "abc"));
  for (int index = 0; index < 3; ++index) EXPECT_EQ(voter(index).transcript.text, "abc");
}

TEST_F(Logs, ARestartedServerCatchesUp) {
  hosts[2]->crash();
  for (int turn = 0; turn < 100; ++turn) append(1, "x");
  run_for(1s);
  hosts[2]->restart();
  run_for(1s);
  EXPECT_EQ(voter(2).transcript.text, std::string(100, 'x'));
}

TEST_F(Logs, TheLeaderRoleMovesWhenItsHolderDies) {
  const Term first_term = voter(0).replica.leading_term();
  ASSERT_NE(first_term, 0U);
  EXPECT_EQ(voter(1).replica.leading_term(), 0U);
  hosts[0]->crash();
  run_for(2s);
  EXPECT_GT(voter(1).replica.leading_term(), first_term);
  EXPECT_EQ(voter(2).replica.leading_term(), 0U);
}

TEST_F(Logs, ADeposedLeaderCannotWriteInItsOldTerm) {
  const Term old_term = voter(0).replica.leading_term();
  ASSERT_TRUE(ask(TransferLeadership{hosts[2]->address()}));
  run_for(1s);
  append(0, "old", old_term);
  append(2, "new", voter(2).replica.leading_term());
  run_for(1s);
  EXPECT_THAT(journal, ElementsAre("unavailable", "new"));
}

TEST_F(Logs, AMinorityCannotWrite) {
  hosts[1]->crash();
  hosts[2]->crash();
  run_for(5s);
  append(0, "a");
  run_for(1s);
  EXPECT_THAT(journal, ElementsAre("unavailable"));
  EXPECT_EQ(voter(0).replica.leading_term(), 0U);
}

TEST_F(Logs, ARepeatedAppendAppliesOnce) {
  RepeatRequests repeat;
  simulation.network().add(repeat);
  append(0, "a");
  run_for(5s);
  EXPECT_EQ(durable.text, "a");
}

TEST_F(Logs, AnAppendThatTimedOutCannotLandAfterALaterOne) {
  DelayAppends delay;
  simulation.network().add(delay);
  append(0, "late");
  simulation.network().remove(delay);
  run_for(3s);
  append(0, "next");
  run_for(1min);
  EXPECT_THAT(journal, ElementsAre("timeout", "next"));
  EXPECT_EQ(durable.text, "next");
}

}  // namespace
}  // namespace stalemate::core
