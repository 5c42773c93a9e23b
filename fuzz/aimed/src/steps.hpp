// Short ways to write steps.
#pragma once

#include <string_view>
#include <vector>

#include "stalemate/sim/plan/plan.hpp"
#include "stalemate/sim/run.hpp"
#include "stalemate/sim/world_type.hpp"

namespace stalemate::aimed {

using sim::Plan;
using sim::Step;
using sim::Value;

inline Step step_of(const sim::WorldType& world, std::string_view verb,
                    std::vector<sim::Field> keys) {
  return {world.find_verb(verb), Value::record(std::move(keys))};
}

inline Step wait_of(const sim::WorldType& world, Duration time) {
  return step_of(world, "wait", {{"for", time}});
}

inline bool is_request(const Step& step) {
  return step.verb->kind == sim::Verb::Kind::request;
}

/// For a run that is made only to see what happens in it.
inline sim::RunOptions unchecked(const sim::WorldType& world) {
  return {.skipped_invariants = sim::names_in(world.invariants)};
}

}  // namespace stalemate::aimed
