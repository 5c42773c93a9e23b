#include "stalemate/runtime/callbacks.hpp"

#include <gmock/gmock.h>

#include "support/rig.hpp"

namespace stalemate::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class CallbackPorts : public testing::Test, protected Rig {
 protected:
  void note_reply(const std::string& text, Duration timeout) {
    asking->call(
        server_host.address(), Say{text},
        [this](const Result<std::string>& reply) {
          note(reply ? *reply : std::string(outcome_of(reply)));
        },
        timeout);
  }

  std::optional<Callbacks> asking{std::in_place, client()};
  Callbacks serving{server()};
};

TEST_F(CallbackPorts, ACallEndsOnceWithItsLateReplyOrItsTimeout) {
  serving.serve<Say>([this](const Say& request, auto reply) {
    serving.after(1s, [reply, text = request.text] {
      reply(text);
      reply(std::string("again"));
    });
  });
  note_reply("patient", 5s);
  note_reply("hasty", 500ms);
  run_for(1min);
  EXPECT_THAT(journal, ElementsAre("500ms timeout", "1s2ms patient"));
}

TEST_F(CallbackPorts, ACancelledTimerNeverRings) {
  asking->after(1s, [this] { note("cancelled at once"); }).cancel();
  const Callbacks::Timer later = asking->after(3s, [this] { note("cancelled later"); });
  const Callbacks::Timer first = asking->after(2s, [&] {
    note("rang");
    later.cancel();
  });
  run_for(1min);
  first.cancel();
  EXPECT_THAT(journal, ElementsAre("2s rang"));
}

TEST_F(CallbackPorts, DestroyingThemDropsAllThatIsPending) {
  asking->after(1s, [this] { note("timer"); });
  note_reply("reply", 5s);
  run_for(1ms);
  asking.reset();
  run_for(1min);
  EXPECT_THAT(journal, IsEmpty());
}

TEST_F(CallbackPorts, AStreamGivesItsMessagesAndThenItsEnd) {
  server().accept<Say>([](Say opening, Stream stream) -> Task<> {
    stream.send(box(std::move(opening)));
    stream.close({Code::expired, ""});
    co_return;
  });
  asking->subscribe(server_host.address(), Say{"echo"}, [this](const Answer& input) {
    note(input ? (*input)->as<Say>()->text : std::string(outcome_of(input)));
  });
  asking->write_disk("key", "bytes", [this] { note(client().read_disk("key").at(0).second); });
  run_for(1s);
  EXPECT_THAT(journal, ElementsAre("200us bytes", "2ms echo", "2ms expired"));
}

}  // namespace
}  // namespace stalemate::test
