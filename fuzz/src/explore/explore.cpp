#include "stalemate/fuzz/explore.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "explore/traffic.hpp"
#include "generate/conforming.hpp"
#include "stalemate/fuzz/generate.hpp"

namespace stalemate::fuzz {
namespace {

using sim::Step;
using sim::Value;

/// Faults stay on for a second into `settle`. Past half of that, a point needs a `wait` to be
/// reached and to be felt.
constexpr Duration reach_into_settle = 500ms;

/// Turns a point into a fault step.
class FaultWriter {
 public:
  FaultWriter(const sim::WorldType& world, const sim::Plan& plan)
      : world_(world), layout_(world.layout_of(plan.world)) {}

  Step fault_for(const InjectionPoint& point, const StepTraffic& traffic) const {
    const std::vector<SeenCall>& calls =
        point.kind == InjectionPoint::Kind::received_write ? traffic.received : traffic.calls;
    // A filter can name only the calls that the layout declares, but it can always name a process.
    if (auto step = conforming(draft(point, calls, true), world_, layout_)) return *step;
    return conforming(draft(point, calls, false), world_, layout_).value();
  }

 private:
  Value filter(const SeenCall& call, bool exact) const {
    Value keys = Value::record({{"process", layout_.short_name(call.process)}});
    if (exact && !call.op.empty()) keys.set("op", call.op);
    if (exact && !call.kind.empty()) keys.set("kind", call.kind);
    if (exact && !call.name.empty()) keys.set("name", call.name);
    return keys;
  }

  /// Fires on the last of `calls`.
  Value trigger(std::span<const SeenCall> calls, bool exact) const {
    const SeenCall& last = calls.back();
    const auto agrees = [&](const std::string& wanted, const std::string& actual) {
      return !exact || wanted.empty() || wanted == actual;
    };
    const auto nth = std::ranges::count_if(calls, [&](const SeenCall& call) {
      return call.process == last.process && agrees(last.op, call.op) &&
             agrees(last.kind, call.kind) && agrees(last.name, call.name);
    });
    Value after = filter(last, exact);
    if (nth > 1) after.set("nth", nth);
    return after;
  }

  Step draft(const InjectionPoint& point, std::span<const SeenCall> calls, bool exact) const {
    Step step{world_.find_verb("crash"), filter(point.subject, false)};
    if (point.kind == InjectionPoint::Kind::reply) {
      step = {world_.find_verb("lose-replies"), filter(point.subject, exact)};
      step.args.set("times", 1);
    } else if (point.kind == InjectionPoint::Kind::update) {
      step.verb = world_.find_verb("stale-cache");
      if (exact && !point.subject.kind.empty()) step.args.set("kind", point.subject.kind);
    }
    if (point.calls_before > 0) {
      Value after = trigger(calls.first(point.calls_before), exact);
      if (point.kind == InjectionPoint::Kind::received_write) after.set("moment", "call-received");
      step.args.set("after", std::move(after));
    }
    return step;
  }

  const sim::WorldType& world_;
  sim::Layout layout_;
};

/// Leaves out each point that is like an earlier one with no record changed in between, such as
/// the polls of a world at rest. A fault there would meet the same state.
std::vector<const InjectionPoint*> without_repeats(const std::vector<InjectionPoint>& points) {
  using Key =
      std::tuple<InjectionPoint::Kind, Address, std::string, std::string, std::string, std::string>;
  std::map<Key, std::uint64_t> changes_when_last_seen;
  std::vector<const InjectionPoint*> distinct;
  for (const InjectionPoint& point : points) {
    const SeenCall& call = point.subject;
    const auto [last, first] = changes_when_last_seen.try_emplace(
        {point.kind, call.process, call.op, call.kind, call.ns, call.name}, point.changes);
    if (first || last->second != point.changes) distinct.push_back(&point);
    last->second = point.changes;
  }
  return distinct;
}

}  // namespace

Exploration::Exploration(sim::Runner& runner, const sim::Plan& plan, sim::RunOptions options)
    : plan_(without_expectations(plan)), baseline_(runner.run(plan, options)) {
  if (baseline_.outcome() != sim::Outcome::pass) return;
  const sim::WorldType& world = runner.world();
  const std::vector<StepTraffic> traffic = record_traffic(runner, plan_, std::move(options));
  const FaultWriter writer(world, plan_);
  for (std::size_t index = 0; index < traffic.size(); ++index) {
    const StepTraffic& step = traffic[index];
    const bool settles =
        index == plan_.steps.size() || plan_.steps[index].verb->kind == sim::Verb::Kind::settle;
    // Two updates with no call between them can only be held back together.
    std::set<std::string> faults;
    for (const InjectionPoint* point : without_repeats(step.points)) {
      Step fault = writer.fault_for(*point, step);
      if (!faults.insert(to_text(fault)).second) continue;
      Point& added = points_.emplace_back(index, std::vector{std::move(fault)});
      if (settles && point->elapsed > reach_into_settle) {
        const auto time = std::chrono::ceil<std::chrono::seconds>(point->elapsed);
        added.steps.push_back({world.find_verb("wait"), Value::record({{"for", time}})});
      }
    }
    skipped_ += step.points.size() - faults.size();
  }
}

sim::Plan Exploration::plan(std::size_t number) const {
  sim::Plan plan = plan_;
  if (number == 0) return plan;
  const Point& point = points_.at(number - 1);
  plan.steps.insert(plan.steps.begin() + static_cast<std::ptrdiff_t>(point.before),
                    point.steps.begin(), point.steps.end());
  return plan;
}

}  // namespace stalemate::fuzz
