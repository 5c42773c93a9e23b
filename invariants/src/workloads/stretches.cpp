#include "workloads/stretches.hpp"

namespace stalemate::invariants {
namespace {

bool acceptable(core::CheckStatus status, core::OnUpdate rule) {
  switch (rule) {
    case core::OnUpdate::require_healthy:
      return status != core::CheckStatus::warning && status != core::CheckStatus::critical;
    case core::OnUpdate::ignore_warnings:
      return status != core::CheckStatus::critical;
    default:
      return true;
  }
}

Stretch state_at(const ClusterLedger& cluster, const AllocationLedger& allocation, Instant time) {
  Stretch state{time, time};
  const auto note = [&](Flaw flaw, std::string_view culprit) {
    if (flaw > state.flaw) state = {time, time, flaw, culprit};
  };
  for (const auto& [name, task] : allocation.tasks) {
    if (!task.follows_stop() && !task.up.at(time)) note(Flaw::task_down, name);
  }
  if (allocation.group().health_check == core::HealthCheck::task_states) return state;
  for (const core::CheckSpec& spec : allocation.group().checks) {
    const AllocationLedger::Check& check = allocation.checks.at(spec.target);
    if (!check.registered.at(time) || check.hiders.at(time) > 0) {
      note(Flaw::check_missing, spec.name);
    } else if (!acceptable(cluster.probe_status(spec.target, time), spec.on_update)) {
      note(Flaw::check_failing, spec.name);
    }
  }
  return state;
}

}  // namespace

std::vector<Stretch> stretches_of(const ClusterLedger& cluster, const AllocationLedger& allocation,
                                  Instant now) {
  std::vector<Instant> times{allocation.placed};
  for (const auto& [name, task] : allocation.tasks) task.up.add_times_to(times);
  for (const auto& [target, check] : allocation.checks) {
    check.registered.add_times_to(times);
    check.hiders.add_times_to(times);
    if (const auto* probe = core::find_in(cluster.probes, target)) probe->add_times_to(times);
  }
  std::erase_if(times, [&](Instant time) { return time < allocation.placed || time > now; });
  std::ranges::sort(times);

  std::vector<Stretch> stretches;
  Duration longest_part{};
  for (std::size_t i = 0; i < times.size(); ++i) {
    Stretch part = state_at(cluster, allocation, times[i]);
    part.end = i + 1 < times.size() ? times[i + 1] : now;
    if (stretches.empty() || (stretches.back().flaw == Flaw::none) != (part.flaw == Flaw::none)) {
      stretches.push_back(part);
      longest_part = part.length();
      continue;
    }
    if (part.length() > longest_part) {
      longest_part = part.length();
      stretches.back().flaw = part.flaw;
      stretches.back().culprit = part.culprit;
    }
    stretches.back().end = part.end;
  }
  return stretches;
}

}  // namespace stalemate::invariants
