#pragma once

#include <limits>

#include "stalemate/records/catalog.hpp"
#include "stalemate/runtime/time.hpp"

// What a user asks of the scheduler.
namespace stalemate::core {

/// Which statuses of a check let an allocation become healthy. A missing check never does.
enum class OnUpdate : std::uint8_t { require_healthy, ignore_warnings, ignore };
constexpr auto names_of(OnUpdate /*tag*/) {
  return std::to_array<std::string_view>({"require_healthy", "ignore_warnings", "ignore"});
}

/// In a check's name, these stand for its task's name and its job's.
inline constexpr std::string_view task_name_variable = "${NOMAD_TASK_NAME}";
inline constexpr std::string_view job_name_variable = "${NOMAD_JOB_NAME}";

struct CheckSpec {
  /// Two checks may have one name.
  std::string name;
  std::string service;
  /// The task whose service it is on. Empty for a service of the whole group.
  std::string task;
  OnUpdate on_update = OnUpdate::require_healthy;
  std::string target;
  /// When so many polls in a row find it critical, its task is killed or, for a service of the
  /// whole group, every task that keeps running. That counts as an exit. Zero means never.
  int restart_after_failures = 0;

  bool operator==(const CheckSpec&) const = default;
  static auto fields(auto& self) {
    return std::tie(self.name, self.service, self.task, self.on_update, self.target,
                    self.restart_after_failures);
  }
};

/// When a task starts, in order.
enum class Lifecycle : std::uint8_t { prestart, main, poststart, poststop };
constexpr auto names_of(Lifecycle /*tag*/) {
  return std::to_array<std::string_view>({"prestart", "main", "poststart", "poststop"});
}

struct TaskSpec {
  std::string name;
  /// How often it is started again after an exit, before its allocation fails.
  int restarts = 0;
  Lifecycle lifecycle = Lifecycle::main;
  /// A main task and a sidecar keep running. Any other is meant to finish.
  bool sidecar = false;
  /// How long one that finishes takes. It is for the machine; the core does not interpret it.
  Duration runs_for{};

  bool operator==(const TaskSpec&) const = default;
  static auto fields(auto& self) {
    return std::tie(self.name, self.restarts, self.lifecycle, self.sidecar, self.runs_for);
  }
};

/// What an allocation's health depends on: its tasks and checks, or its tasks alone.
enum class HealthCheck : std::uint8_t { checks, task_states };
constexpr auto names_of(HealthCheck /*tag*/) {
  return std::to_array<std::string_view>({"checks", "task_states"});
}

/// What one allocation runs, and how it is judged. Any change to it takes a new allocation.
struct GroupSpec {
  std::string image;
  std::vector<TaskSpec> tasks;
  std::vector<CheckSpec> checks;
  Duration min_healthy{};
  Duration deadline{};
  HealthCheck health_check = HealthCheck::checks;

  bool operator==(const GroupSpec&) const = default;
  static auto fields(auto& self) {
    return std::tie(self.image, self.tasks, self.checks, self.min_healthy, self.deadline,
                    self.health_check);
  }
};

struct JobSpec {
  static constexpr int unlimited = std::numeric_limits<int>::max();

  FullName name;
  int count = 1;
  int max_parallel = 1;
  /// A deployment fails once it has gone this long without a new healthy allocation. With zero, it
  /// fails at its first unhealthy one.
  Duration progress_deadline{};
  GroupSpec group;
  /// How many new allocations run beside the old, and must be promoted, before any is replaced.
  int canaries = 0;
  bool auto_promote = false;
  /// If its deployment fails, the last spec that succeeded is submitted again.
  bool auto_revert = false;
  /// How often in a row a failed allocation is replaced, and how long after its failure.
  int reschedules = unlimited;
  Duration reschedule_delay{};

  bool operator==(const JobSpec&) const = default;
  static auto fields(auto& self) {
    return std::tie(self.name, self.count, self.max_parallel, self.progress_deadline, self.group,
                    self.canaries, self.auto_promote, self.auto_revert, self.reschedules,
                    self.reschedule_delay);
  }
};

}  // namespace stalemate::core
