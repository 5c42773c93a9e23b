#include "workloads/deployment.hpp"

#include "stalemate/core/probes.hpp"

namespace stalemate::core {
namespace {

void place(Job& job, std::size_t how_many, const std::vector<std::string>& agents) {
  if (how_many == 0) return;
  std::map<std::string_view, int> load;
  for (const Allocation& allocation : job.allocations) ++load[allocation.agent];
  std::set<std::pair<int, std::size_t>> emptiest;
  for (std::size_t i = 0; i < agents.size(); ++i) emptiest.emplace(load[agents[i]], i);

  const auto group = std::make_shared<const GroupSpec>(job.spec.group);
  for (; how_many > 0; --how_many) {
    const auto [placed, agent] = emptiest.extract(emptiest.begin()).value();
    emptiest.emplace(placed + 1, agent);
    job.allocations.push_back({fmt::format("{}#{}", job.spec.name.text(), ++job.allocations_made),
                               job.spec.name, job.version, agents[agent], group});
  }
}

/// Stops the oldest allocations that match, up to a number. Returns how many it stopped.
template <class Predicate>
std::size_t stop(Job& job, std::size_t most, Predicate matches) {
  return std::erase_if(job.allocations, [&](const Allocation& allocation) {
    if (most == 0 || !matches(allocation)) return false;
    --most;
    return true;
  });
}

std::size_t count_current(const Job& job, Health health) {
  return std::ranges::count_if(job.allocations, [&](const Allocation& allocation) {
    return allocation.version == job.version && allocation.health == health;
  });
}

}  // namespace

Status validate(const JobSpec& spec) {
  const auto invalid = [&](std::string_view reason) {
    return Error{Code::invalid, fmt::format("job {} {}", spec.name.text(), reason)};
  };
  const GroupSpec& group = spec.group;
  if (spec.count < 0 || spec.max_parallel < 1) return invalid("has a count that is too low");
  if (group.min_healthy >= group.deadline)
    return invalid("needs a deadline above its minimum healthy time");
  if (group.deadline >= spec.progress_deadline)
    return invalid("needs a progress deadline above its deadline");
  std::set<std::string_view> tasks;
  for (const TaskSpec& task : group.tasks) {
    if (task.name.empty() || !tasks.insert(task.name).second)
      return invalid("needs a distinct name for each task");
  }
  if (tasks.empty()) return invalid("has no task");
  for (const CheckSpec& check : group.checks) {
    if (!check.task.empty() && !tasks.contains(check.task))
      return invalid("has no task " + check.task);
    if (check.service.empty()) return invalid("has a check on no service");
  }
  return Done{};
}

void begin_deployment(Job& job, JobSpec spec) {
  job.spec = std::move(spec);
  ++job.version;
  job.deployment = DeploymentStatus::running;
  for (Allocation& allocation : job.allocations) {
    if (*allocation.group == job.spec.group && allocation.health != Health::unhealthy) {
      allocation.version = job.version;
    }
  }
}

void advance_deployment(Job& job, const std::vector<std::string>& agents, const Process& process) {
  if (job.deployment != DeploymentStatus::running) return;
  const auto count = static_cast<std::size_t>(job.spec.count);
  const auto outdated = [&](const Allocation& allocation) {
    return allocation.version != job.version;
  };
  const auto excess = [&] {
    return job.allocations.size() - std::min(job.allocations.size(), count);
  };
  stop(job, excess(), outdated);
  stop(job, excess(),
       [](const Allocation& allocation) { return allocation.health != Health::healthy; });
  stop(job, excess(), [](const Allocation&) { return true; });
  // The limit is on taking old allocations away, so those that are missing come all at once.
  place(job, count - job.allocations.size(), agents);

  const auto parallel = static_cast<std::size_t>(job.spec.max_parallel);
  const std::size_t unproven = count_current(job, Health::unset);
  if (unproven < parallel && count_current(job, Health::unhealthy) == 0) {
    const std::size_t replaced = stop(job, parallel - unproven, outdated);
    if (replaced > 0) process.reach(probe::allocation_replaced);
    place(job, replaced, agents);
  }

  if (count_current(job, Health::healthy) == count) {
    process.reach(probe::deployment_succeeded);
    job.deployment = DeploymentStatus::successful;
  }
}

}  // namespace stalemate::core
