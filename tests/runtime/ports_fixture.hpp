#pragma once

#include <gmock/gmock.h>

#include "stalemate/ports.hpp"
#include "support/either_runtime.hpp"
#include "support/rig.hpp"

namespace stalemate::test {

/// The contract of the ports, which each runtime must keep. Its tests assert what happens and in
/// what order, and never how soon. The other files here pin the simulator's own timing.
class ThePorts : public testing::TestWithParam<std::string> {
 protected:
  Process& client() { return runtime->process(client_address); }
  Process& server() { return runtime->process(server_address); }

  void note(std::string text) { journal.push_back(std::move(text)); }

  /// Starts a blocking function in the client now.
  void begin(std::function<void(Blocking&)> function) {
    Rig::start(client(), run_blocking(client(), std::move(function)));
  }
  /// The same, and runs until it has returned.
  void perform(const std::function<void(Blocking&)>& function) {
    const auto done = std::make_shared<bool>(false);
    begin([function, done](Blocking& io) {
      function(io);
      *done = true;
    });
    ASSERT_TRUE(runtime->run_until([&] { return *done; }));
  }
  void await_notes(std::size_t count) {
    ASSERT_TRUE(runtime->run_until([&] { return journal.size() >= count; }));
  }
  void reboot(Address address) {
    runtime->crash(address);
    runtime->restart(address);
  }

  /// The server's reply, or the error's code.
  std::string ask(Blocking& io, std::string text, Duration timeout = 1h) const {
    const auto reply = io.call(server_address, Say{std::move(text)}, timeout);
    return reply ? *reply : std::string(outcome_of(reply));
  }

  std::vector<std::string> journal;
  std::unique_ptr<EitherRuntime> runtime =
      GetParam() == "real" ? std::unique_ptr<EitherRuntime>(std::make_unique<OnRealClock>())
                           : std::make_unique<OnSimulator>();
  Address client_address = runtime->add("client");
  Address server_address = runtime->add("server");
};

}  // namespace stalemate::test
