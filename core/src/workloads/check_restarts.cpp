#include "workloads/check_restarts.hpp"

#include <algorithm>

#include "stalemate/core/workloads/probes.hpp"
#include "stalemate/core/workloads/timers.hpp"
#include "workloads/service_sync.hpp"

namespace stalemate::core {

void CheckRestarts::on_task(const TaskState& task) {
  const std::vector<CheckSpec>& checks = allocation_.group->checks;
  for (std::size_t index = 0; index < checks.size(); ++index) {
    const CheckSpec& check = checks[index];
    if (check.restart_after_failures > 0 && (check.task.empty() || check.task == task.task))
      spells_[index] = {workload_check_id(allocation_.id, index), 0,
                        process_.now() + check_restart_interval};
  }
}

Task<> CheckRestarts::run() {
  const std::vector<CheckSpec>& checks = allocation_.group->checks;
  const auto has_rule = [](const CheckSpec& check) { return check.restart_after_failures > 0; };
  while (std::ranges::any_of(checks, has_rule) && !tasks_.has_failed()) {
    co_await process_.sleep(check_restart_interval);
    const Instant asked = process_.now();
    const auto listed =
        co_await process_.call(agent_, ListChecks{allocation_.id}, check_restart_interval);
    if (!listed) continue;
    for (const auto& [index, spell] : spells_) take(index, *listed, asked);
  }
}

void CheckRestarts::take(std::size_t index, const std::vector<ListedCheck>& listed, Instant asked) {
  Spell& spell = spells_.at(index);
  const auto found = std::ranges::find_if(
      listed, [&](const ListedCheck& one) { return one.definition.id == spell.check_id; });
  // A check that is not listed has neither failed nor recovered.
  if (found == listed.end() || asked < spell.counts_from) return;
  spell.failures = found->status == CheckStatus::critical ? spell.failures + 1 : 0;

  const CheckSpec& check = allocation_.group->checks[index];
  if (spell.failures < check.restart_after_failures) return;
  process_.reach(probe::task_killed_by_check);
  process_.log_about(Verdict{allocation_.id}, "has found {} of {} critical {} times in a row",
                     check.name, allocation_.id, spell.failures);
  spell.failures = 0;
  tasks_.kill(check.task);
}

}  // namespace stalemate::core
