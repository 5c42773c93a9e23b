// The peer: SimGrid's actors and mailboxes, on its constant-latency network, the cheapest it has.
#include <array>
#include <cmath>
#include <string>

#include <simgrid/s4u.hpp>

#include "stalemate/runtime/assert.hpp"
#include "workloads.hpp"

namespace stalemate::bench {
namespace {

namespace s4u = simgrid::s4u;

/// Few enough to keep an iteration short, and enough that starting the actors does not count.
constexpr int rounds = 500;

/// SimGrid allows one engine in a process.
s4u::Engine& engine_with_hosts() {
  static s4u::Engine* const engine = [] {
    std::array<std::string, 4> words{"bench", "--log=root.thresh:error",
                                     "--cfg=network/model:Constant",
                                     "--cfg=network/latency-factor:0.001"};
    std::array arguments{words[0].data(), words[1].data(), words[2].data(), words[3].data(),
                         static_cast<char*>(nullptr)};
    int count = words.size();
    auto* made = new s4u::Engine(&count, arguments.data());
    s4u::NetZone* zone = s4u::create_empty_zone("zone");
    for (int host = 0; host < 2 * pairs; ++host) {
      zone->create_host("host-" + std::to_string(host), 1e9)->seal();
    }
    zone->seal();
    return made;
  }();
  return *engine;
}

}  // namespace

void simgrid_messages(benchmark::State& state) {
  s4u::Engine& engine = engine_with_hosts();
  const std::vector<s4u::Host*> hosts = engine.get_all_hosts();
  std::uint64_t messages = 0;
  const double start = s4u::Engine::get_clock();
  while (state.KeepRunning()) {
    for (std::size_t pair = 0; pair < pairs; ++pair) {
      s4u::Mailbox* requests = s4u::Mailbox::by_name("requests-" + std::to_string(pair));
      s4u::Mailbox* replies = s4u::Mailbox::by_name("replies-" + std::to_string(pair));
      s4u::Actor::create("server", hosts[2 * pair], [requests, replies] {
        for (int round = 0; round < rounds; ++round) replies->put(requests->get<int>(), 1);
      });
      s4u::Actor::create("client", hosts[2 * pair + 1], [requests, replies, &messages] {
        for (int round = 0; round < rounds; ++round) {
          requests->put(&round, 1);
          if (*replies->get<int>() == round) messages += 2;
        }
      });
    }
    engine.run();
  }
  const double seconds_each =
      (s4u::Engine::get_clock() - start) * pairs / static_cast<double>(messages);
  STALEMATE_ASSERT(std::abs(seconds_each - 0.001) < 1e-6);
  state.counters["simgrid"] = rate(messages);
}

}  // namespace stalemate::bench
