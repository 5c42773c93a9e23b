// The limit: a binary heap and one indirect call for each message, with nothing else.
#include <queue>
#include <tuple>
#include <vector>

#include "workloads.hpp"

namespace stalemate::bench {
namespace {

struct Loop;

struct Delivery {
  std::uint64_t time;
  std::uint64_t order;
  void (*handle)(Loop&);

  bool operator<(const Delivery& other) const {
    return std::tie(time, order) > std::tie(other.time, other.order);
  }
};

struct Loop {
  void send(void (*handle)(Loop&)) { pending.push({now + 1000, ++sent, handle}); }

  std::priority_queue<Delivery> pending;
  std::uint64_t now = 0;
  std::uint64_t sent = 0;
};

void on_request(Loop& loop);
void on_reply(Loop& loop) {
  loop.send(on_request);
}
void on_request(Loop& loop) {
  loop.send(on_reply);
}

}  // namespace

void heap_messages(benchmark::State& state) {
  Loop loop;
  for (int pair = 0; pair < pairs; ++pair) loop.send(on_request);
  while (state.KeepRunning()) {
    for (int count = 0; count < 10'000; ++count) {
      const Delivery next = loop.pending.top();
      loop.pending.pop();
      loop.now = next.time;
      next.handle(loop);
    }
  }
  state.counters["heap"] = rate(loop.sent - pairs);
}

}  // namespace stalemate::bench
