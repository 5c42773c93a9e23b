// Only this header needs RapidCheck, so only those who include it must link it.
#pragma once

#include <ostream>

#include <rapidcheck.h>

#include "stalemate/fuzz/generate.hpp"
#include "stalemate/fuzz/shrink.hpp"
#include "stalemate/sim/plan/scenario_file.hpp"

namespace stalemate::sim {

/// RapidCheck shows a counterexample as a scenario file.
// NOLINTNEXTLINE(readability-identifier-naming)
inline void showValue(const Plan& plan, std::ostream& out) {
  out << print_scenario({.plan = plan});
}

}  // namespace stalemate::sim

namespace stalemate::fuzz {

/// The swarm engine's plans, which shrink by steps, set-up and values. `world` must outlive it.
inline rc::Gen<sim::Plan> plans(const sim::WorldType& world, SearchFilter filter = {}) {
  // A smaller seed is no simpler a plan, so seeds neither shrink nor follow RapidCheck's size.
  const auto seeds =
      rc::gen::noShrink(rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint64_t>()));
  const auto draw = [&world, filter = std::move(filter)](std::uint64_t seed) {
    return draw_plan(world, seed, filter);
  };
  return rc::gen::shrink(rc::gen::map(seeds, draw), [&world](const sim::Plan& plan) {
    return rc::seq::fromContainer(simpler_plans(world, plan));
  });
}

}  // namespace stalemate::fuzz
