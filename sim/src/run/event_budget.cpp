#include "run/event_budget.hpp"

#include <algorithm>

#include "stalemate/sim/world_type.hpp"

namespace stalemate::sim {
namespace {

constexpr EventNumber least_events = 500'000;
/// For each process, and for each replica or the like.
constexpr EventNumber events_for_a_step = 1'000;
constexpr EventNumber events_for_a_second = 10;

EventNumber work_in(const Step& step) {
  EventNumber work = 0;
  for (const Param& key : step.verb->args.fields) {
    if (!key.is_count_of_work) continue;
    const Value& count = step.args[key.name];
    if (count.given()) work += std::max<std::int64_t>(count.integer(), 0);
  }
  return work;
}

}  // namespace

EventNumber EventBudget::at(Instant now) const {
  const auto seconds = std::chrono::floor<std::chrono::seconds>(now.time_since_epoch()).count();
  return fixed + each_second * static_cast<EventNumber>(std::max<std::int64_t>(seconds, 0));
}

EventBudget default_budget(const Plan& plan, const Layout& layout) {
  EventNumber size = layout.processes().size();
  for (const Step& step : plan.steps) size += work_in(step);
  return {least_events + events_for_a_step * (plan.steps.size() + 1) * size,
          events_for_a_second * size};
}

}  // namespace stalemate::sim
