#include "stalemate/fuzz/engines.hpp"
#include "stalemate/fuzz/generate.hpp"
#include "stalemate/sim/random.hpp"

namespace stalemate::fuzz {
namespace {

constexpr std::size_t most_edits = 5;

sim::Plan plan_for(const sim::WorldType& world, const Search& search, std::uint64_t run) {
  if (run < search.corpus.size()) return search.corpus[run];
  // Corpus entries do not count, so that adding one does not change which plans are drawn.
  const std::uint64_t number = run - search.corpus.size();
  const std::uint64_t seed = mix(mix(0, search.seed), number);
  if (!search.from) return draw_plan(world, seed, search.aim);

  sim::Random random(seed);
  sim::Plan plan = *search.from;
  for (std::size_t left = number == 0 ? 0 : random.between(1, most_edits); left > 0; --left) {
    plan = mutate_plan(world, plan, random.next(), search.aim);
  }
  return plan;
}

}  // namespace

Engine swarm_engine(const sim::WorldType& world, Search search) {
  return numbered_plans([&world, search = std::move(search)](std::uint64_t run) {
    return plan_for(world, search, run);
  });
}

}  // namespace stalemate::fuzz
