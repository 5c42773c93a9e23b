#include "workloads/job_rules.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "workloads/task_group.hpp"

namespace stalemate::core {

Status validate(const JobSpec& spec) {
  const auto invalid = [&](std::string_view reason) {
    return Error{Code::invalid, fmt::format("job {} {}", spec.name.text(), reason)};
  };
  const GroupSpec& group = spec.group;
  if (spec.count < 0 || spec.max_parallel < 1 || spec.canaries < 0 || spec.reschedules < 0)
    return invalid("has a count that is too low");
  if (group.min_healthy >= group.deadline)
    return invalid("needs a deadline above its minimum healthy time");
  if (spec.progress_deadline != 0s && group.deadline >= spec.progress_deadline)
    return invalid("needs a progress deadline above its deadline");

  std::set<std::string_view> names;
  for (const TaskSpec& task : group.tasks) {
    if (task.name.empty() || !names.insert(task.name).second)
      return invalid("needs a distinct name for each task");
    if (task.sidecar && task.lifecycle == Lifecycle::poststop)
      return invalid("has a poststop task that would never stop");
  }
  if (std::ranges::count(group.tasks, Lifecycle::main, &TaskSpec::lifecycle) == 0)
    return invalid("has no main task");

  for (const CheckSpec& check : group.checks) {
    if (check.service.empty()) return invalid("has a check on no service");
    if (check.restart_after_failures < 0) return invalid("has a count that is too low");
    if (check.task.empty()) continue;
    const auto task = std::ranges::find(group.tasks, check.task, &TaskSpec::name);
    if (task == group.tasks.end()) return invalid("has no task " + check.task);
    if (finishes(*task))
      return invalid("has a check on " + check.task + ", which does not keep running");
  }
  return Done{};
}

}  // namespace stalemate::core
