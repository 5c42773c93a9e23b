#pragma once

#include <cstdint>

#include <benchmark/benchmark.h>

namespace stalemate::bench {

/// The common work: so many clients, each in a loop of request and reply with a server of its own,
/// over links that take 1 ms.
inline constexpr int pairs = 50;

// Each iteration of these does a batch of work, and counts what it delivered.
void kernel_messages(benchmark::State& state);
void simgrid_messages(benchmark::State& state);
void heap_messages(benchmark::State& state);
/// One campaign with one job, and the same with two.
void swarm_campaigns(benchmark::State& state);

/// Google Benchmark divides it by the CPU time.
inline benchmark::Counter rate(std::uint64_t count) {
  return {static_cast<double>(count), benchmark::Counter::kIsRate};
}

}  // namespace stalemate::bench
