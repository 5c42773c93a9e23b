#include "generate/conforming.hpp"

namespace stalemate::fuzz {

std::optional<sim::Step> conforming(const sim::Step& step, const sim::WorldType& world,
                                    const sim::Layout& layout) try {
  if (!layout.has_feature(step.verb->needs)) return std::nullopt;
  sim::Value args = conform(step.args, step.verb->args, {world, layout, sim::Value()});
  drop_ineffective_keys(args, step.verb->args);
  return sim::Step{step.verb, std::move(args)};
} catch (const sim::InputError&) {
  return std::nullopt;
}

std::optional<sim::Plan> moved_to(const sim::Value& setup, const sim::Plan& plan,
                                  const sim::WorldType& world) try {
  sim::Plan moved{conform(setup, world.setup, {world, sim::Layout(), sim::Value()}), plan.seed};
  const sim::Layout layout = world.layout_of(moved.world);
  for (const sim::Step& step : plan.steps) {
    if (auto kept = conforming(step, world, layout)) moved.steps.push_back(std::move(*kept));
  }
  return moved;
} catch (const sim::InputError&) {
  return std::nullopt;
}

}  // namespace stalemate::fuzz
