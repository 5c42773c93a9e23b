#include "shrink/shape.hpp"

#include <algorithm>

#include "stalemate/runtime/hash.hpp"
#include "stalemate/sim/plan/scenario_file.hpp"
#include "stalemate/sim/world_type.hpp"

namespace stalemate::fuzz {
namespace {

void add_request_traits(const sim::Step& step, Traits& traits) {
  traits.insert(step.verb->name);
  for (const sim::Field& field : step.args.fields()) {
    const bool only_times_it = field.key == "after" || field.key == "background";
    if (!only_times_it && field.key != "answer") traits.insert(step.verb->name + "." + field.key);
  }
}

}  // namespace

Traits traits_of(const sim::Plan& plan) {
  using Kind = sim::Verb::Kind;
  const bool has_requests = std::ranges::any_of(
      plan.steps, [](const sim::Step& step) { return step.verb->kind == Kind::request; });
  Traits traits;
  bool has_begun = false;
  int faults = 0;
  for (const sim::Step& step : plan.steps) {
    if (step.verb->kind == Kind::request) {
      add_request_traits(step, traits);
      has_begun = true;
    } else if (step.verb->kind == Kind::fault && has_requests && step.verb->heals) {
      const bool is_later = has_begun || step.args["after"].given();
      traits.insert(is_later ? "a later fault" : "a fault from the start");
      if (++faults == 2) traits.insert("a second fault");
    } else if (step.verb->kind == Kind::fault) {
      // No other can stand in for one that changes the facts, and a plan may have nothing else.
      traits.insert(step.verb->name);
    }
  }
  return traits;
}

Shape shape_of(const sim::Plan& plan) {
  Shape shape;
  for (const std::string& trait : traits_of(plan)) {
    shape.hash = mix(shape.hash, trait);
    shape.bits |= std::uint64_t{1} << (hash_text(trait) % 64);
  }
  return shape;
}

Shape shape_of(const std::string& scenario_text, const sim::WorldType& world) try {
  return shape_of(sim::parse_scenario(scenario_text, world).plan);
} catch (const sim::InputError&) {
  return {hash_text(scenario_text), ~std::uint64_t{0}};
}

}  // namespace stalemate::fuzz
