// The whole system: the default swarm campaign, with its worker processes and every invariant on.
#include "stalemate/fuzz/engines.hpp"
#include "stalemate/world/control_plane.hpp"
#include "workloads.hpp"

namespace stalemate::bench {
namespace {

/// Enough that most plans build on earlier ones, as in any campaign of a minute.
constexpr std::uint64_t campaign_runs = 6'000;

fuzz::CampaignResult campaign(std::size_t jobs) {
  static const sim::WorldType world = world::control_plane();
  // Only a finding is ever written there.
  const fuzz::CampaignOptions options{
      .folder = "stalemate-out/bench", .runs = campaign_runs, .jobs = jobs};
  const fuzz::CampaignResult result =
      fuzz::run_campaign(world, fuzz::swarm_engine(world, {.seed = 1}), options);
  STALEMATE_ASSERT(result.outcome() == sim::Outcome::pass);
  return result;
}

}  // namespace

void swarm_campaigns(benchmark::State& state) {
  while (state.KeepRunning()) {
    const fuzz::CampaignResult one = campaign(1);
    const fuzz::CampaignResult two = campaign(2);
    const auto runs = static_cast<double>(one.runs);
    state.counters["world_events"] = static_cast<double>(one.events) / one.cpu_s;
    state.counters["world_runs"] = runs / one.cpu_s;
    state.counters["mean_steps"] = static_cast<double>(one.steps) / runs;
    state.counters["two_jobs"] = one.elapsed_s / two.elapsed_s;
  }
}

}  // namespace stalemate::bench
