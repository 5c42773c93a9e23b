#include "stalemate/fuzz/shrink.hpp"

#include <algorithm>
#include <unordered_set>

#include "generate/conforming.hpp"
#include "shrink/simpler.hpp"
#include "stalemate/runtime/hash.hpp"
#include "stalemate/sim/plan/scenario_file.hpp"

namespace stalemate::fuzz {
namespace {

using sim::Plan;
using sim::Step;
using sim::Value;
using sim::Verb;

/// Pairs are tried only in plans this short, since there are so many of them.
constexpr std::size_t most_steps_for_pairs = 14;

Plan without(Plan plan, std::size_t first, std::size_t count) {
  const auto start = plan.steps.begin() + static_cast<std::ptrdiff_t>(first);
  plan.steps.erase(start, start + static_cast<std::ptrdiff_t>(count));
  return plan;
}

std::vector<Value> simpler_setups(const Plan& plan, const sim::WorldType& world) {
  return simpler_values(plan.world, world.setup, {world, sim::Layout(), Value()});
}

class Shrinker {
 public:
  Shrinker(const sim::WorldType& world, Plan plan, const StillHolds& holds, std::size_t budget,
           const std::function<bool()>& is_done)
      : world_(world), holds_(holds), is_done_(is_done), budget_(budget), best_(std::move(plan)) {
    is_new(best_);
  }

  Plan run() && {
    for (std::size_t before = 1; std::exchange(before, gains_) != gains_ && budget_ > 0;) {
      remove_faults();
      remove_steps();
      shrink_world();
      simplify_steps();
      if (gains_ == before) remove_pairs();
      if (gains_ == before) merge_steps();
      if (gains_ == before) replace_steps_by_waits();
      if (gains_ == before) replace_faults_by_later_waits();
      if (gains_ == before) attempt({best_.world, Plan().seed, best_.steps});
    }
    return std::move(best_);
  }

 private:
  /// No plan is tried twice. That saves runs, and ends any cycle of edits.
  bool is_new(const Plan& plan) {
    return tried_.insert(hash_text(sim::print_scenario({.plan = plan}))).second;
  }

  bool attempt(const Plan& candidate) {
    if (is_done_ && is_done_()) budget_ = 0;
    if (budget_ == 0) return false;
    Plan checked;
    try {
      checked = conform(candidate, world_);
    } catch (const sim::InputError&) {
      return false;
    }
    if (!is_new(checked)) return false;
    --budget_;
    if (!holds_(checked)) return false;
    best_ = std::move(checked);
    ++gains_;
    return true;
  }

  bool attempt_any(const std::vector<Plan>& candidates) {
    return std::ranges::any_of(candidates, [this](const Plan& plan) { return attempt(plan); });
  }

  void remove_faults() {
    Plan calm = best_;
    std::erase_if(calm.steps,
                  [](const Step& step) { return step.verb->kind == Verb::Kind::fault; });
    attempt(calm);
  }

  /// From the end, since a step is more often needed by later ones than by earlier ones.
  void remove_steps() {
    for (std::size_t span = (best_.steps.size() + 1) / 2; span > 0; span /= 2) {
      for (std::size_t end = best_.steps.size(); end > 0 && budget_ > 0;) {
        const std::size_t count = std::min(span, end);
        end -= count;
        attempt(without(best_, end, count));
      }
    }
  }

  /// Two steps that undo each other can only go together.
  void remove_pairs() {
    if (best_.steps.size() > most_steps_for_pairs) return;
    for (std::size_t second = 1; second < best_.steps.size(); ++second) {
      for (std::size_t first = 0; first < second; ++first) {
        if (attempt(without(without(best_, second, 1), first, 1))) return;
      }
    }
  }

  /// A thing that was made and then changed could often have been made that way. Waits add up.
  void merge_steps() {
    if (best_.steps.size() > most_steps_for_pairs) return;
    for (std::size_t second = 1; second < best_.steps.size(); ++second) {
      for (std::size_t first = 0; first < second; ++first) {
        const Step& later = best_.steps[second];
        if (best_.steps[first].verb != later.verb) continue;
        Plan merged = without(best_, second, 1);
        Value& args = merged.steps[first].args;
        for (const sim::Field& field : later.args.fields()) {
          const bool adds_up = field.key == "for" && args["for"].given();
          args.set(field.key,
                   adds_up ? Value(args["for"].duration() + field.value.duration()) : field.value);
        }
        if (attempt(merged)) return;
      }
    }
  }

  /// A step that is needed only for the time that it takes would mislead the reader.
  void replace_steps_by_waits() {
    const Verb* wait = world_.find_verb("wait");
    for (std::size_t index = 0; index < best_.steps.size() && budget_ > 0; ++index) {
      const Step& step = best_.steps[index];
      const bool plain_wait = step.verb == wait && step.args["for"].given();
      if (plain_wait || step.verb->kind == Verb::Kind::settle) continue;
      for (const Duration time : {Duration(1s), Duration(5ms), Duration(10s)}) {
        Plan waiting = best_;
        waiting.steps[index] = {wait, Value::record({{"for", time}})};
        if (attempt(waiting)) break;
      }
    }
  }

  /// A fault often only makes a later request take longer, so its wait belongs after that one.
  void replace_faults_by_later_waits() {
    if (best_.steps.size() > most_steps_for_pairs) return;
    const Verb* wait = world_.find_verb("wait");
    // Each trial with an outside program is dear.
    const std::size_t reach = world_.run_with_program ? 1 : best_.steps.size();
    for (std::size_t index = 0; index < best_.steps.size(); ++index) {
      if (best_.steps[index].verb->kind != Verb::Kind::fault) continue;
      const Plan calm = without(best_, index, 1);
      for (const Duration time : times_passed_by(best_.steps[index])) {
        for (std::size_t place = index + 1; place <= std::min(index + reach, calm.steps.size());
             ++place) {
          Plan waiting = calm;
          waiting.steps.insert(waiting.steps.begin() + static_cast<std::ptrdiff_t>(place),
                               {wait, Value::record({{"for", time}})});
          if (attempt(waiting)) return;
        }
      }
    }
  }

  /// Its own times, and those that a timeout or a retry commonly takes.
  std::vector<Duration> times_passed_by(const Step& fault) const {
    std::vector<Duration> times{1s};
    for (const sim::Field& field : fault.args.fields()) {
      if (field.value.type() == Value::Type::duration) times.push_back(field.value.duration());
    }
    if (!world_.run_with_program) times.insert(times.end(), {5s, 10s, 100ms, 30s});
    return times;
  }

  void shrink_world() {
    const auto holds = [this](const Value& setup) {
      const std::optional<Plan> smaller = moved_to(setup, best_, world_);
      return smaller && attempt(*smaller);
    };
    while (budget_ > 0 && std::ranges::any_of(simpler_setups(best_, world_), holds)) {
    }
  }

  void simplify_steps() {
    while (budget_ > 0 && !world_.run_with_program &&
           (attempt_any(plans_without_a_key(best_)) || attempt_any(renamings(best_, world_)))) {
    }
    const sim::Layout layout = world_.layout_of(best_.world);
    for (std::size_t index = 0; index < best_.steps.size() && budget_ > 0;) {
      const Step step = best_.steps[index];
      const auto holds = [&](const Value& args) {
        Plan simpler = best_;
        simpler.steps[index].args = args;
        return attempt(simpler);
      };
      const auto candidates = simpler_values(step.args, step.verb->args, {world_, layout, Value()});
      if (std::ranges::none_of(candidates, holds)) ++index;
    }
  }

  const sim::WorldType& world_;
  const StillHolds& holds_;
  const std::function<bool()>& is_done_;
  std::size_t budget_;
  Plan best_;
  std::size_t gains_ = 0;
  std::unordered_set<std::uint64_t> tried_;
};

}  // namespace

Plan shrink(const sim::WorldType& world, Plan plan, const StillHolds& holds, std::size_t budget,
            const std::function<bool()>& is_done) {
  return Shrinker(world, std::move(plan), holds, budget, is_done).run();
}

std::vector<Plan> simpler_plans(const sim::WorldType& world, const Plan& plan) {
  std::vector<Plan> plans;
  for (std::size_t span = plan.steps.size(); span > 0; span /= 2) {
    for (std::size_t end = plan.steps.size(); end >= span; end -= span) {
      plans.push_back(without(plan, end - span, span));
    }
  }
  for (const Value& setup : simpler_setups(plan, world)) {
    if (auto smaller = moved_to(setup, plan, world)) plans.push_back(std::move(*smaller));
  }
  const sim::Layout layout = world.layout_of(plan.world);
  for (std::size_t index = 0; index < plan.steps.size(); ++index) {
    const Step& step = plan.steps[index];
    for (Value& args : simpler_values(step.args, step.verb->args, {world, layout, Value()})) {
      if (auto simpler = conforming({step.verb, std::move(args)}, world, layout)) {
        plans.emplace_back(plan).steps[index] = std::move(*simpler);
      }
    }
  }
  return plans;
}

bool shows(const sim::RunResult& result, const Symptom& symptom) {
  return find_failure(result, symptom).has_value();
}

}  // namespace stalemate::fuzz
