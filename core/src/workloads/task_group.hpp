#pragma once

#include <functional>

#include "stalemate/records/workload_requests.hpp"
#include "stalemate/runtime/process.hpp"

namespace stalemate::core {

/// Whether the task is meant to finish, and not to keep running.
inline bool finishes(const TaskSpec& task) {
  return task.lifecycle != Lifecycle::main && !task.sidecar;
}

/// Starts and stops one allocation's tasks in the order of their lifecycles. It goes by what the
/// machine says of them, so a client that has restarted carries on where the last one was.
class TaskGroup {
 public:
  /// `due` is called when a task has waited long enough for its restart.
  TaskGroup(Process& process, Stream& machine, const Allocation& allocation,
            std::function<void()> due)
      : process_(process),
        machine_(machine),
        allocation_(allocation),
        due_(std::move(due)),
        delays_(process) {}

  void on_task(const TaskState& state);

  // Each takes the next step, and is called again after every change.
  /// Stops what is left of earlier rounds. True once there is none.
  bool clear_for(int round);
  void bring_up(int round);
  /// Stops the tasks, and then runs those that follow a stop. True once all that is over.
  bool wind_down();
  /// Ends the task's run as a failure. An empty name stands for each task that keeps running.
  void kill(const std::string& name);

  /// Whether a task has exited with no restart left.
  bool has_failed() const;
  bool is_running(const std::string& task, int round) const;
  /// Whether every task that comes before a stop is running, or has finished as it should.
  bool is_up(int round) const;

 private:
  struct Slot {
    std::optional<TaskState> state;
    /// The latest start that has been sent to the machine.
    std::optional<Attempt> asked;
    Instant restart_due;
  };

  const std::vector<TaskSpec>& specs() const { return allocation_.group->tasks; }
  /// Null unless it has started in that round.
  const TaskState* state_in(const std::string& task, int round) const;
  bool has_finished(const TaskSpec& task, int round) const;
  bool is_spent(const TaskSpec& task) const;
  bool may_start(const TaskSpec& task, int round) const;
  void keep_up(const TaskSpec& task, int round);
  /// True once the task neither runs nor is about to.
  bool halt(const TaskSpec& task);
  Task<> await_restart();

  Process& process_;
  Stream& machine_;
  const Allocation& allocation_;
  std::function<void()> due_;
  std::map<std::string, Slot> slots_;
  Scope delays_;
};

}  // namespace stalemate::core
