#include "generate/plan_editor.hpp"

#include <algorithm>

#include "generate/conforming.hpp"

namespace stalemate::fuzz {
namespace {

using sim::Step;
using sim::Value;
using sim::Verb;

Step wait_for(const Verb* wait, Duration duration) {
  return {wait, Value::record({{"for", duration}})};
}

}  // namespace

const Step& PlanEditor::step_at(std::size_t index) const {
  const auto found = replaced_.find(index);
  return found != replaced_.end() ? found->second : parent_.plan.steps[index];
}

PlanEditor::Place PlanEditor::split_at(Instant time) {
  const std::vector<ObservedStep>& steps = parent_.seen.steps;
  const auto next = std::ranges::upper_bound(steps, time, {}, &ObservedStep::began);
  if (next == steps.begin()) return {};
  const auto index = static_cast<std::size_t>(next - steps.begin()) - 1;
  const Duration offset = std::chrono::ceil<std::chrono::milliseconds>(time - steps[index].began);
  const Step* step = index < parent_.plan.steps.size() ? &parent_.plan.steps[index] : nullptr;
  if (offset == 0s || wait_ == nullptr) return {index};
  if (step == nullptr || step->verb->kind == Verb::Kind::settle) {
    if (offset > sim::fault_grace) end_faults_as_settle_would(index);
  } else if (step->verb->kind == Verb::Kind::wait && step->args["for"].given()) {
    replace(index, wait_for(wait_, std::max<Duration>(step->args["for"].duration() - offset, 1ms)));
  } else {
    return {index + 1};
  }
  before_gap_ = {index, wait_for(wait_, offset)};
  return {index, true};
}

void PlanEditor::end_faults_as_settle_would(std::size_t settle) {
  const std::vector<ObservedStep>& steps = parent_.seen.steps;
  for (std::size_t index = settle;
       index-- > 0 && step_at(index).verb->kind != Verb::Kind::settle;) {
    Step step = step_at(index);
    if (step.verb->kind != Verb::Kind::fault || step.verb->instant ||
        step.args["outlast-settle"].flag()) {
      continue;
    }
    const Duration lasted = std::chrono::ceil<std::chrono::milliseconds>(
        steps[settle].began + sim::fault_grace - steps[index].began);
    if (step.args["for"].given() && step.args["for"].duration() <= lasted) continue;
    step.args.set("for", lasted);
    replace(index, step);
  }
}

void PlanEditor::add(Place place, const Step& step) {
  if (std::optional<Step> checked = conforming(step, world_, layout_))
    added_.emplace(place, std::move(*checked));
}

void PlanEditor::add_wait(Place place, Duration duration) {
  if (wait_ != nullptr) added_.emplace(place, wait_for(wait_, duration));
}

void PlanEditor::replace(std::size_t index, const Step& step) {
  if (std::optional<Step> checked = conforming(step, world_, layout_))
    replaced_.insert_or_assign(index, std::move(*checked));
}

sim::Plan PlanEditor::finish() && {
  sim::Plan plan{parent_.plan.world, parent_.plan.seed};
  plan.steps.reserve(end_ + added_.size() + 1);
  auto added = added_.begin();
  const auto take_added = [&](Place last) {
    for (; added != added_.end() && added->first <= last; ++added)
      plan.steps.push_back(std::move(added->second));
  };
  for (std::size_t index = 0; index <= parent_.plan.steps.size(); ++index) {
    take_added({index});
    if (before_gap_ && before_gap_->first == index) plan.steps.push_back(before_gap_->second);
    take_added({index, true});
    if (index < end_ && !removed_.contains(index)) plan.steps.push_back(step_at(index));
  }
  return plan;
}

}  // namespace stalemate::fuzz
