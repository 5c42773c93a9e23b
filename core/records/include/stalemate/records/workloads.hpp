#pragma once

#include <memory>
#include <optional>

#include "stalemate/records/job_spec.hpp"

// What the scheduler, its clients and their machines make of a job.
namespace stalemate::core {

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
  /// A task has exited with no restart left.
  bool failed = false;
  /// It runs beside the job's count, until it is promoted.
  bool canary = false;
  /// How many failed allocations came before it, each replaced by the next.
  int reschedules = 0;
  /// How often a user has asked that it be restarted in place.
  int round = 0;

  bool operator==(const Allocation& other) const {
    return std::tie(id, version, health, failed, canary, round) ==
           std::tie(other.id, other.version, other.health, other.failed, other.canary, other.round);
  }
  static auto fields(auto& self) {
    return std::tie(self.id, self.job, self.version, self.agent, self.group, self.health,
                    self.failed, self.canary, self.reschedules, self.round);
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
  /// The running deployment is at its canaries.
  bool unpromoted = false;
  /// This version is an automatic revert of the one before, which failed.
  bool reverted = false;
  /// The spec of the last deployment that succeeded.
  std::optional<JobSpec> stable;

  bool operator==(const Job&) const = default;
  std::string key_text() const { return spec.name.text(); }
  std::string describe() const;
  static auto fields(auto& self) {
    return std::tie(self.spec, self.version, self.deployment, self.allocations,
                    self.allocations_made, self.unpromoted, self.reverted, self.stable);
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

/// Tells apart the starts of one task.
struct Attempt {
  /// That of its allocation.
  int round = 0;
  /// Counts the round's starts from 0.
  int run = 0;

  auto operator<=>(const Attempt&) const = default;
};

enum class TaskPhase : std::uint8_t { running, succeeded, crashed, stopped, killed };
constexpr auto names_of(TaskPhase /*tag*/) {
  return std::to_array<std::string_view>({"running", "succeeded", "crashed", "stopped", "killed"});
}

/// A task as its machine has it. It succeeds or crashes by itself. Its client stops it when it is
/// no longer wanted, and kills it when its check keeps failing.
struct TaskState {
  static constexpr std::string_view table = "tasks";

  std::string allocation;
  std::string task;
  Attempt attempt;
  TaskPhase phase = TaskPhase::running;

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
