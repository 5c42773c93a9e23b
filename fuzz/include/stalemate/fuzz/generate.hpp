#pragma once

#include "stalemate/fuzz/search_filter.hpp"
#include "stalemate/sim/plan/plan.hpp"

/// Plans made from a world's declarations alone. Each function is pure and returns a conforming
/// plan. They throw InputError only if the world draws a set-up that it then refuses.
namespace stalemate::fuzz {

sim::Plan draw_plan(const sim::WorldType& world, std::uint64_t seed,
                    const SearchFilter& filter = {});

/// `plan` with one edit: steps added, removed, moved or varied, another set-up, or
/// another seed. The same plan, if no edit will conform.
sim::Plan mutate_plan(const sim::WorldType& world, const sim::Plan& plan, std::uint64_t seed,
                      const SearchFilter& filter = {});

/// Steps of both plans, each plan's in their own order.
sim::Plan cross_plans(const sim::WorldType& world, const sim::Plan& first, const sim::Plan& second,
                      std::uint64_t seed, const SearchFilter& filter = {});

/// `plan` without its `expect` steps and expected answers, which a fault or an edit may rightly
/// make false.
sim::Plan without_expectations(sim::Plan plan);

}  // namespace stalemate::fuzz
