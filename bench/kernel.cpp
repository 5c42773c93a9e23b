// The common work as any component would write it: coroutines over the public ports, with the
// default call timeout. Causes and the trace hash are always on.
#include <string>

#include "stalemate/sim/kernel/simulation.hpp"
#include "workloads.hpp"

namespace stalemate::bench {
namespace {

struct Echo {
  using Reply = std::uint64_t;
  std::uint64_t number = 0;
  static Subject subject() { return {"get", "Counter", "default", "hits"}; }
};

Task<> ask_forever(Process& process, Address server, std::uint64_t& messages) {
  for (std::uint64_t number = 0;; ++number) {
    const Result<std::uint64_t> reply = co_await process.call(server, Echo{number});
    STALEMATE_ASSERT(*reply == number);
    messages += 2;
  }
}

Task<Result<std::uint64_t>> echo(Echo request) {
  co_return request.number;
}

}  // namespace

void kernel_messages(benchmark::State& state) {
  std::uint64_t messages = 0;
  sim::Simulation simulation(1);
  simulation.network().set_latency(1ms, 1ms);
  for (int pair = 0; pair < pairs; ++pair) {
    sim::Host& server = simulation.add_host("server-" + std::to_string(pair));
    sim::Host& client = simulation.add_host("client-" + std::to_string(pair));
    server.restart();
    client.restart();
    server.process()->serve<Echo>(echo);
    client.process()->spawn(ask_forever(*client.process(), server.address(), messages));
  }
  while (state.KeepRunning()) {
    const Instant limit = simulation.now() + 200ms;
    while (simulation.step(limit)) {
    }
  }
  benchmark::DoNotOptimize(simulation.trace_hash());
  state.counters["kernel"] = rate(messages);
}

}  // namespace stalemate::bench
