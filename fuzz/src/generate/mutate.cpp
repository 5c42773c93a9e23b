#include <algorithm>
#include <array>

#include "generate/conforming.hpp"
#include "generate/swarm.hpp"
#include "stalemate/fuzz/generate.hpp"

namespace stalemate::fuzz {
namespace {

using sim::Plan;
using sim::Step;
using sim::Verb;

constexpr std::size_t most_steps_added = 6;
constexpr int mutation_tries = 10;

class Mutator {
 public:
  Mutator(const sim::WorldType& world, const Plan& plan, std::uint64_t seed,
          const SearchFilter& filter)
      : world_(world),
        filter_(filter),
        random_(seed),
        plan_(plan),
        swarm_(world, plan.world, focus_of(plan, world, filter), filter, random_) {}

  Plan run() && {
    // An edit that is listed twice is drawn twice as often.
    static constexpr std::array edits{
        &Mutator::add_steps,  &Mutator::add_steps,    &Mutator::add_steps,
        &Mutator::add_ending, &Mutator::add_ending,   &Mutator::add_fault,
        &Mutator::add_fault,  &Mutator::add_fault,    &Mutator::add_variation,
        &Mutator::vary_step,  &Mutator::vary_step,    &Mutator::remove_steps,
        &Mutator::move_step,  &Mutator::change_world, &Mutator::change_seed};
    const Plan original = plan_;
    for (int attempt = 0; attempt < mutation_tries && plan_ == original; ++attempt) {
      (this->*random_.pick(edits))();
    }
    // A plan at its full length leaves most edits nothing to do.
    if (plan_ == original) change_seed();
    return std::move(plan_);
  }

 private:
  auto at(std::size_t index) { return plan_.steps.begin() + static_cast<std::ptrdiff_t>(index); }
  std::size_t any_gap() { return random_.between(0, plan_.steps.size()); }
  std::size_t any_step() { return random_.below(plan_.steps.size()); }

  void insert(std::size_t gap, std::optional<Step> step) {
    if (step) plan_.steps.insert(at(std::min(gap, plan_.steps.size())), std::move(*step));
  }

  void add_steps_at(std::size_t gap) {
    for (std::size_t left = random_.between(1, most_steps_added); left > 0; --left) {
      if (plan_.steps.size() < most_edited_steps) insert(gap++, swarm_.draw_step(plan_.steps));
    }
  }
  void add_steps() { add_steps_at(any_gap()); }
  /// This keeps whatever state made the plan worth keeping, and goes on from there.
  void add_ending() { add_steps_at(plan_.steps.size()); }

  /// It may take a long plan past the limit, or such a plan could never get a fault.
  void add_fault() {
    if (const Verb* verb = swarm_.draw_verb(Verb::Kind::fault)) {
      if (plan_.steps.size() > most_edited_steps) remove_steps();
      const std::size_t gap = any_gap();
      insert(gap, swarm_.draw_step(*verb, plan_.steps));
    }
  }

  void add_variation() {
    if (plan_.steps.empty() || plan_.steps.size() >= most_edited_steps) return;
    const std::size_t index = any_step();
    if (!filter_.allows(*plan_.steps[index].verb)) return;
    const std::size_t gap = random_.between(index + 1, plan_.steps.size());
    insert(gap, swarm_.vary(plan_.steps[index]));
  }

  void vary_step() {
    if (plan_.steps.empty()) return;
    Step& step = plan_.steps[any_step()];
    step = swarm_.vary(step).value_or(step);
  }

  void remove_steps() {
    if (plan_.steps.size() < 2) return;
    const std::size_t first = any_step();
    plan_.steps.erase(at(first), at(std::min(first + random_.between(1, 3), plan_.steps.size())));
  }

  void move_step() {
    if (plan_.steps.size() < 2) return;
    const std::size_t index = any_step();
    Step step = std::move(plan_.steps[index]);
    plan_.steps.erase(at(index));
    insert(any_gap(), std::move(step));
  }

  /// Draws the set-up again, at times with further subsystems, whose opening steps it adds.
  void change_world() {
    const Focus before = focus_of(plan_, world_, filter_);
    Focus focus = random_.percent(50) ? draw_focus(world_, filter_, random_) : Focus();
    for (const std::string_view name : before) widen_focus(focus, world_, name);
    const auto moved = moved_to(draw_setup(world_, focus, random_), plan_, world_);
    if (!moved || 2 * moved->steps.size() < plan_.steps.size()) return;
    plan_ = *moved;
    Swarm wider(world_, plan_.world, focus, filter_, random_);
    for (const Verb* verb : wider.opening_verbs()) {
      if (std::ranges::count(before, verb->subsystem) > 0 ||
          plan_.steps.size() >= most_edited_steps) {
        continue;
      }
      insert(plan_.steps.size(), wider.draw_step(*verb, plan_.steps));
    }
  }

  void change_seed() { plan_.seed = draw_run_seed(random_); }

  const sim::WorldType& world_;
  const SearchFilter& filter_;
  sim::Random random_;
  Plan plan_;
  Swarm swarm_;
};

}  // namespace

Plan mutate_plan(const sim::WorldType& world, const Plan& plan, std::uint64_t seed,
                 const SearchFilter& filter) {
  return Mutator(world, plan, seed, filter).run();
}

Plan cross_plans(const sim::WorldType& world, const Plan& first, const Plan& second,
                 std::uint64_t seed, const SearchFilter& filter) {
  sim::Random random(seed);
  // The second plan's steps that make no sense in the first's world are left out.
  std::vector<Step> theirs = moved_to(first.world, second, world).value_or(Plan()).steps;
  std::erase_if(theirs, [&](const Step& step) { return !filter.allows(*step.verb); });

  Plan child{first.world, first.seed};
  const bool interleaved = random.percent(50);
  const std::size_t own_end =
      interleaved ? first.steps.size() : random.between(first.steps.size() / 2, first.steps.size());
  std::size_t own = 0;
  std::size_t other = random.between(0, theirs.size() / 2);
  while ((own < own_end || other < theirs.size()) && child.steps.size() < most_edited_steps) {
    const bool take_own =
        other == theirs.size() || (own < own_end && (!interleaved || random.percent(60)));
    child.steps.push_back(take_own ? first.steps[own++] : theirs[other++]);
  }
  return child;
}

Plan without_expectations(Plan plan) {
  std::erase_if(plan.steps, [](const Step& step) { return step.verb->kind == Verb::Kind::expect; });
  for (Step& step : plan.steps) step.args.erase("answer");
  return plan;
}

}  // namespace stalemate::fuzz
