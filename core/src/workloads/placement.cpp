#include "workloads/placement.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace stalemate::core {

void place(Job& job, std::size_t how_many, const Allocation& model,
           const std::vector<std::string>& agents) {
  if (how_many == 0) return;
  std::map<std::string_view, int> load;
  for (const Allocation& allocation : job.allocations) ++load[allocation.agent];
  std::set<std::pair<int, std::size_t>> emptiest;
  for (std::size_t i = 0; i < agents.size(); ++i) emptiest.emplace(load[agents[i]], i);

  for (; how_many > 0; --how_many) {
    const auto [placed, agent] = emptiest.extract(emptiest.begin()).value();
    emptiest.emplace(placed + 1, agent);
    Allocation& allocation = job.allocations.emplace_back(model);
    allocation.id = fmt::format("{}#{}", job.spec.name.text(), ++job.allocations_made);
    allocation.job = job.spec.name;
    allocation.agent = agents[agent];
  }
}

int reschedule_limit(const Job& job, const Allocation& allocation) {
  constexpr int for_a_failing_check = 2;
  const bool can_restart =
      std::ranges::any_of(allocation.group->checks,
                          [](const CheckSpec& check) { return check.restart_after_failures > 0; });
  return can_restart && job.spec.reschedules == JobSpec::unlimited ? for_a_failing_check
                                                                   : job.spec.reschedules;
}

bool awaits_replacement(const Job& job, const Allocation& allocation) {
  // A version that has failed is left as it is, for its owner to look at.
  if (job.deployment == DeploymentStatus::failed && allocation.version == job.version) return false;
  return allocation.failed && allocation.reschedules < reschedule_limit(job, allocation);
}

void reschedule(Job& job, const std::string& allocation, const std::vector<std::string>& agents) {
  const auto failed = std::ranges::find(job.allocations, allocation, &Allocation::id);
  const Allocation successor{.version = failed->version,
                             .group = failed->group,
                             .canary = failed->canary,
                             .reschedules = failed->reschedules + 1};
  job.allocations.erase(failed);
  place(job, 1, successor, agents);
}

}  // namespace stalemate::core
