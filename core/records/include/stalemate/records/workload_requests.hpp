#pragma once

#include "stalemate/records/workloads.hpp"
#include "stalemate/runtime/message.hpp"

// What users and clients say to the scheduler, and what a client says to its machine.
namespace stalemate::core {

inline constexpr std::string_view job_kind = "Job";
inline constexpr std::string_view allocation_kind = "Allocation";
inline constexpr std::string_view task_kind = "Task";

/// Replaces the job's whole spec. One that is equal to the running spec changes nothing.
struct RunJob {
  using Reply = Done;
  JobSpec spec;

  Subject subject() const { return {"run", job_kind, spec.name.ns, spec.name.name, true}; }
};

struct StopJob {
  using Reply = Done;
  FullName job;

  Subject subject() const { return {"stop", job_kind, job.ns, job.name, true}; }
};

/// Lets a deployment go on past its canaries. Fails with `conflict` unless they are all healthy.
struct PromoteJob {
  using Reply = Done;
  FullName job;

  Subject subject() const { return {"promote", job_kind, job.ns, job.name, true}; }
};

/// Has the job's allocations stop all their tasks, and start them again in place.
struct RestartJob {
  using Reply = Done;
  FullName job;
  /// Empty stands for every agent.
  std::string agent;

  Subject subject() const { return {"restart", job_kind, job.ns, job.name, true}; }
};

/// An allocation's first verdict stands, and so does its failure.
struct ReportAllocation {
  using Reply = Done;
  FullName job;
  std::string allocation;
  Health health = Health::unset;
  bool failed = false;

  Subject subject() const { return {"report", allocation_kind, job.ns, job.name, true}; }
};

/// Opens a stream of Assignments.
struct WatchAllocations {
  std::string agent;

  Subject subject() const { return {"watch", allocation_kind}; }
};

/// All that a client should be running.
struct Assignment {
  std::vector<Allocation> allocations;

  Subject subject() const { return {"assignment", allocation_kind}; }
};

/// Opens a stream to a client's machine. The client sends the orders below, and gets
/// TaskNews. The first news has every task that the machine knows, since tasks outlive a client.
struct DriveTasks {
  std::string agent;

  Subject subject() const { return {"watch", task_kind}; }
};

/// Does nothing if that attempt has been started before.
struct StartTask {
  FullName job;
  TaskState task;
  Duration runs_for = forever;

  Subject subject() const { return {"start", task_kind, job.ns, task.task, true}; }
};

struct StopTask {
  std::string allocation;
  std::string task;

  Subject subject() const { return {"stop", task_kind, {}, task, true}; }
};

/// Does nothing unless that very attempt still runs.
struct KillTask {
  TaskState task;

  Subject subject() const { return {"kill", task_kind, {}, task.task, true}; }
};

/// Stops whichever of them still run.
struct ForgetTasks {
  std::string allocation;

  Subject subject() const { return {"forget", task_kind, {}, allocation, true}; }
};

struct TaskNews {
  std::vector<TaskState> tasks;

  Subject subject() const { return {"news", task_kind}; }
};

}  // namespace stalemate::core
