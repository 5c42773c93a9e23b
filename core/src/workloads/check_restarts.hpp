#pragma once

#include "stalemate/records/agent_requests.hpp"
#include "workloads/task_group.hpp"

namespace stalemate::core {

/// Polls those checks of an allocation that can restart it, and has the tasks killed whose check
/// keeps failing. Each start of a task begins its count again, so every spell of failure counts.
class CheckRestarts {
 public:
  CheckRestarts(Process& process, Address agent, const Allocation& allocation, TaskGroup& tasks)
      : process_(process), agent_(agent), allocation_(allocation), tasks_(tasks) {}

  /// Call it after every change to a task.
  void on_task(const TaskState& task);
  /// Ends at once if no check has such a rule.
  Task<> run();

 private:
  struct Spell {
    std::string check_id;
    int failures = 0;
    /// A poll that was sent before this may have shown an earlier run.
    Instant counts_from;
  };

  void take(std::size_t index, const std::vector<ListedCheck>& listed, Instant asked);

  Process& process_;
  Address agent_;
  const Allocation& allocation_;
  TaskGroup& tasks_;
  /// By the index of the check.
  std::map<std::size_t, Spell> spells_;
};

}  // namespace stalemate::core
