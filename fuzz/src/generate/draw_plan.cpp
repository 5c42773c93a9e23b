#include <algorithm>
#include <array>

#include "generate/swarm.hpp"
#include "stalemate/fuzz/generate.hpp"

namespace stalemate::fuzz {
namespace {

/// Mostly one: a run about everything is slow, and goes deep into nothing.
constexpr std::array<std::size_t, 10> numbers_of_subsystems{1, 1, 1, 1, 1, 1, 1, 2, 2, 3};
/// Subsystems that have no part of the set-up in common can only run side by side.
constexpr std::size_t percent_unrelated = 10;
/// How often a run follows a step with a wait. Steps that come milliseconds apart race, but they
/// also undo each other before anything slow has happened, so some runs pace nearly all of theirs.
constexpr std::array<std::size_t, 4> percents_paced{0, 0, 40, 90};
/// How often a request comes with others, so that one batch or one pass handles them all.
constexpr std::array<std::size_t, 4> percents_in_bursts{0, 0, 10, 30};
/// Booting and settling cost the same for any plan, so a long one finds more for its time.
constexpr std::size_t fewest_steps = 10;
constexpr std::size_t most_steps = 40;
constexpr std::size_t percent_opening_with_fault = 25;
constexpr std::size_t percent_opening_with_storm = 35;
constexpr std::size_t percent_of_openings_kept = 90;
/// One that was only brought along may be needed, or may take the names that the others want.
constexpr std::size_t percent_of_side_openings_kept = 55;
constexpr std::size_t percent_opening_in_reverse = 30;
/// Much goes wrong only in a system that has been running well, and that takes time to come about.
constexpr std::size_t percent_established = 30;

sim::Value draw_raw_setup(const sim::WorldType& world, const Focus& focus, sim::Random& random,
                          sim::Value setup = sim::Value::record()) {
  for (const sim::Subsystem& subsystem : world.subsystems) {
    if (subsystem.draw_setup && std::ranges::count(focus, subsystem.name) > 0) {
      subsystem.draw_setup(random, setup);
    }
  }
  return setup;
}

}  // namespace

void widen_focus(Focus& focus, const sim::WorldType& world, std::string_view name) {
  const auto subsystem = std::ranges::find(world.subsystems, name, &sim::Subsystem::name);
  if (subsystem == world.subsystems.end() || std::ranges::count(focus, name) > 0) return;
  focus.emplace_back(subsystem->name);
  for (const std::string& brought : subsystem->brings) widen_focus(focus, world, brought);
}

Focus focus_of(const sim::Plan& plan, const sim::WorldType& world, const SearchFilter& filter) {
  Focus focus;
  for (const sim::Step& step : plan.steps) widen_focus(focus, world, step.verb->subsystem);
  if (!focus.empty()) return focus;
  for (const sim::Subsystem& subsystem : world.subsystems) {
    if (filter.seeks(subsystem)) widen_focus(focus, world, subsystem.name);
  }
  return focus;
}

Focus draw_focus(const sim::WorldType& world, const SearchFilter& filter, sim::Random& random) {
  std::vector<std::string_view> sought;
  for (const sim::Subsystem& subsystem : world.subsystems) {
    const auto brings_it = [&](const sim::Subsystem& other) {
      return filter.seeks(other) && std::ranges::count(other.brings, subsystem.name) > 0;
    };
    // One that others bring gets their runs too, and needs fewer of its own.
    const std::size_t tickets = std::ranges::any_of(world.subsystems, brings_it) ? 1 : 2;
    if (filter.seeks(subsystem)) sought.insert(sought.end(), tickets, subsystem.name);
  }
  Focus focus;
  if (sought.empty()) return focus;
  widen_focus(focus, world, random.pick(sought));
  const std::size_t wanted = random.pick(numbers_of_subsystems);
  if (wanted > 1 && !random.percent(percent_unrelated)) {
    const sim::Value first = draw_raw_setup(world, focus, random);
    std::erase_if(sought, [&](std::string_view name) {
      const sim::Value other = draw_raw_setup(world, {name}, random);
      const auto is_shared = [&](const sim::Field& part) { return first[part.key].given(); };
      return !other.fields().empty() && std::ranges::none_of(other.fields(), is_shared);
    });
  }
  for (std::size_t left = wanted; left > 1 && !sought.empty(); --left)
    widen_focus(focus, world, random.pick(sought));
  return focus;
}

sim::Value draw_setup(const sim::WorldType& world, const Focus& focus, sim::Random& random,
                      sim::Value setup) {
  return conform(draw_raw_setup(world, focus, random, std::move(setup)), world.setup,
                 {world, sim::Layout(), sim::Value()});
}

sim::Plan draw_plan(const sim::WorldType& world, std::uint64_t seed, const SearchFilter& filter) {
  sim::Random random(seed);
  Focus focus = draw_focus(world, filter, random);
  sim::Plan plan{draw_setup(world, focus, random), draw_run_seed(random)};
  Swarm swarm(world, plan.world, std::move(focus), filter, random);
  const std::size_t percent_paced = random.pick(percents_paced);
  const std::size_t percent_in_bursts = random.pick(percents_in_bursts);
  const auto draw = [&](const sim::Verb* verb) {
    return verb != nullptr ? swarm.draw_step(*verb, plan.steps) : std::nullopt;
  };
  const auto add = [&](std::optional<sim::Step> step) {
    if (!step) return;
    const bool is_request = step->verb->kind == sim::Verb::Kind::request;
    if (is_request && random.percent(percent_in_bursts)) {
      std::ranges::move(swarm.draw_burst(std::move(*step)), std::back_inserter(plan.steps));
    } else {
      plan.steps.push_back(std::move(*step));
    }
    if (!is_request || !random.percent(percent_paced)) return;
    if (auto wait = draw(swarm.draw_verb(sim::Verb::Kind::wait)))
      plan.steps.push_back(std::move(*wait));
  };

  if (random.percent(percent_opening_with_fault))
    add(draw(swarm.draw_verb(sim::Verb::Kind::fault)));
  std::vector<const sim::Verb*> openings = swarm.opening_verbs();
  if (random.percent(percent_opening_in_reverse)) std::ranges::reverse(openings);
  for (const sim::Verb* verb : openings) {
    if (random.percent(swarm.is_brought(*verb) ? percent_of_side_openings_kept
                                               : percent_of_openings_kept))
      add(draw(verb));
  }
  if (random.percent(percent_established)) add(draw(swarm.draw_verb(sim::Verb::Kind::settle)));
  for (std::size_t left = random.between(fewest_steps, most_steps); left > 0; --left) {
    add(swarm.draw_step(plan.steps));
  }
  if (random.percent(percent_opening_with_storm)) {
    const std::vector<sim::Step> storm = swarm.draw_storm();
    const auto place = static_cast<std::ptrdiff_t>(random.below(plan.steps.size() / 2 + 1));
    plan.steps.insert(plan.steps.begin() + place, storm.begin(), storm.end());
  }
  return plan;
}

}  // namespace stalemate::fuzz
