#pragma once

#include <optional>
#include <string>
#include <vector>

#include "stalemate/sim/kernel/simulation.hpp"

namespace stalemate::test {

/// A bare simulation with a client and a server, both running, on links of exactly 1 ms. It is for
/// tests of a single component, which need no world.
class Rig {
 public:
  explicit Rig(std::uint64_t seed = 1, sim::Trace* trace = nullptr) : simulation(seed, {}, trace) {
    simulation.network().set_latency(1ms, 1ms);
    client_host.restart();
    server_host.restart();
  }

  Process& client() const { return *client_host.process(); }
  Process& server() const { return *server_host.process(); }

  /// Starts a task in `process` now.
  static void start(Process& process, Task<> task) {
    process.spawn(std::move(task));
    process.run_ready();
  }

  void run_for(Duration duration) {
    const Instant limit = simulation.now() + duration;
    while (simulation.step(limit)) {
    }
  }

  /// Calls the server from the client, and runs until the call has ended.
  template <class Request>
  Result<typename Request::Reply> ask(Request request) {
    std::optional<Result<typename Request::Reply>> reply;
    start(client(), keep_reply(std::move(request), reply));
    while (!reply) STALEMATE_ASSERT(simulation.step(Instant::max()));
    return std::move(*reply);
  }

  /// Adds `text` to the journal, with the time.
  void note(const std::string& text) {
    journal.push_back(to_text(simulation.now().time_since_epoch()) + " " + text);
  }

  std::vector<std::string> journal;
  sim::Simulation simulation;
  sim::Host& client_host = simulation.add_host("client");
  sim::Host& server_host = simulation.add_host("server");

 private:
  template <class Request>
  Task<> keep_reply(Request request, std::optional<Result<typename Request::Reply>>& reply) {
    reply.emplace(co_await client().call(server_host.address(), std::move(request)));
  }
};

/// "ok", or the error's code.
template <class T>
std::string_view outcome_of(const Result<T>& result) {
  return result ? "ok" : to_text(result.error().code);
}

/// Notes its name in the journal when it is destroyed.
class Tombstone {
 public:
  Tombstone(Rig& rig, std::string name) : rig_(rig), name_(std::move(name)) {}
  Tombstone(const Tombstone&) = delete;
  Tombstone& operator=(const Tombstone&) = delete;
  ~Tombstone() { rig_.note(name_ + " destroyed"); }

 private:
  Rig& rig_;
  std::string name_;
};

/// Serves as a request, as a stream's opening and as a message on a stream.
struct Say {
  using Reply = std::string;
  std::string text;
  Subject subject() const { return {"say", "Text", {}, text}; }
};

/// Notes `name` once `delay` has passed.
inline Task<> note_after(Rig& rig, Process& process, Duration delay, std::string name) {
  co_await process.sleep(delay);
  rig.note(name);
}

/// Calls the server from the client, and notes the reply or the error's code.
inline Task<> say(Rig& rig, std::string text, Duration timeout = default_call_timeout) {
  const auto reply = co_await rig.client().call(rig.server_host.address(), Say{text}, timeout);
  rig.note(reply ? *reply : std::string(to_text(reply.error().code)));
}

}  // namespace stalemate::test
