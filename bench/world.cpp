// The whole system: what a swarm campaign does for each run, with every invariant on.
#include "stalemate/fuzz/generate.hpp"
#include "stalemate/sim/run.hpp"
#include "stalemate/world/control_plane.hpp"
#include "workloads.hpp"

namespace stalemate::bench {

void swarm_runs(benchmark::State& state) {
  // Plans differ greatly in cost, so every iteration takes the same ones.
  constexpr std::uint64_t plans = 1000;
  const sim::WorldType& world = world::control_plane();
  std::uint64_t events = 0;
  std::uint64_t steps = 0;
  std::uint64_t runs = 0;
  while (state.KeepRunning()) {
    for (std::uint64_t seed = 1; seed <= plans; ++seed, ++runs) {
      const sim::Plan plan = fuzz::draw_plan(world, seed);
      events += sim::run(world, plan).events;
      steps += plan.steps.size();
    }
  }
  state.counters["world_events"] = rate(events);
  state.counters["world_runs"] = rate(runs);
  state.counters["mean_steps"] = static_cast<double>(steps) / static_cast<double>(runs);
}

}  // namespace stalemate::bench
