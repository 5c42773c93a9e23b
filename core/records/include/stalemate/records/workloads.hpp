#pragma once

#include <memory>

#include "stalemate/records/catalog.hpp"
#include "stalemate/runtime/time.hpp"

namespace stalemate::core {

/// Which statuses of a check let an allocation become healthy. A missing check never does.
enum class OnUpdate : std::uint8_t { require_healthy, ignore_warnings, ignore };
constexpr auto names_of(OnUpdate /*tag*/) {
  return std::to_array<std::string_view>({"require_healthy", "ignore_warnings", "ignore"});
}

struct CheckSpec {
  /// Two checks may have one name.
  std::string name;
  std::string service;
  /// The task whose service it is on. Empty for a service of the whole group.
  std::string task;
  OnUpdate on_update = OnUpdate::require_healthy;
  std::string target;

  bool operator==(const CheckSpec&) const = default;
  static auto fields(auto& self) {
    return std::tie(self.name, self.service, self.task, self.on_update, self.target);
  }
};

struct TaskSpec {
  std::string name;
  /// How often it is started again after an exit, before its allocation fails.
  int restarts = 0;

  bool operator==(const TaskSpec&) const = default;
  static auto fields(auto& self) { return std::tie(self.name, self.restarts); }
};

/// What one allocation runs, and how it is judged. Any change to it takes a new allocation.
struct GroupSpec {
  std::string image;
  std::vector<TaskSpec> tasks;
  std::vector<CheckSpec> checks;
  Duration min_healthy{};
  Duration deadline{};

  bool operator==(const GroupSpec&) const = default;
  static auto fields(auto& self) {
    return std::tie(self.image, self.tasks, self.checks, self.min_healthy, self.deadline);
  }
};

struct JobSpec {
  FullName name;
  int count = 1;
  int max_parallel = 1;
  /// A deployment fails once it has gone this long without a new healthy allocation.
  Duration progress_deadline{};
  GroupSpec group;

  bool operator==(const JobSpec&) const = default;
  static auto fields(auto& self) {
    return std::tie(self.name, self.count, self.max_parallel, self.progress_deadline, self.group);
  }
};

enum class Health : std::uint8_t { unset, healthy, unhealthy };
constexpr auto names_of(Health /*tag*/) {
  return std::to_array<std::string_view>({"unset", "healthy", "unhealthy"});
}

struct Allocation {
  /// Never used twice in a cluster.
  std::string id;
  FullName job;
  /// The version of the job that it counts for.
  int version = 0;
  std::string agent;
  std::shared_ptr<const GroupSpec> group;
  Health health = Health::unset;

  bool operator==(const Allocation& other) const {
    return id == other.id && version == other.version && health == other.health;
  }
  static auto fields(auto& self) {
    return std::tie(self.id, self.job, self.version, self.agent, self.group, self.health);
  }
};

enum class DeploymentStatus : std::uint8_t { running, successful, failed, cancelled };
constexpr auto names_of(DeploymentStatus /*tag*/) {
  return std::to_array<std::string_view>({"running", "successful", "failed", "cancelled"});
}

/// All that the scheduler stores about a job. A stopped job's deployment is `cancelled`.
struct Job {
  static constexpr std::string_view table = "jobs";

  JobSpec spec;
  int version = 0;
  DeploymentStatus deployment = DeploymentStatus::running;
  /// Those that should run, oldest first.
  std::vector<Allocation> allocations;
  int allocations_made = 0;

  bool operator==(const Job&) const = default;
  std::string key_text() const { return spec.name.text(); }
  std::string describe() const;
  static auto fields(auto& self) {
    return std::tie(self.spec, self.version, self.deployment, self.allocations,
                    self.allocations_made);
  }
};

/// A client's judgement of an allocation, at the moment that it is made.
struct Verdict {
  static constexpr std::string_view table = "verdicts";

  std::string allocation;
  Health health = Health::unset;

  std::string key_text() const { return allocation; }
  std::string describe() const { return std::string(to_text(health)); }
};

/// A task as its machine has it.
struct TaskState {
  static constexpr std::string_view table = "tasks";

  std::string allocation;
  std::string task;
  /// Counts its starts from 0.
  int run = 0;
  bool running = false;

  std::string key_text() const { return task + " of " + allocation; }
  std::string describe() const;
};

/// What a probe of `target` finds.
struct ProbeResult {
  static constexpr std::string_view table = "probes";

  std::string target;
  CheckStatus status = CheckStatus::critical;

  std::string key_text() const { return target; }
  std::string describe() const { return std::string(to_text(status)); }
};

}  // namespace stalemate::core
