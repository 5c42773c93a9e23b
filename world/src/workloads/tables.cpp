#include "catalog/tables.hpp"

#include "workloads/workloads.hpp"

namespace stalemate::world {
namespace {

using ledger::ClusterLedger;

/// A blank one in a world that lists no agents.
const ledger::SchedulerLedger& scheduler_in(const Stage& stage, const ClusterLedger& cluster) {
  static const ledger::SchedulerLedger blank;
  const auto* workloads = ledger_of(stage).find<ledger::WorkloadLedger>();
  return workloads != nullptr ? workloads->clusters.at(cluster.name) : blank;
}

Rows allocations(const Stage& stage, const ClusterLedger& cluster) {
  Rows rows;
  for (const auto& [name, job] : scheduler_in(stage, cluster).jobs) {
    for (const core::Allocation& allocation : job.allocations) {
      rows.push_back({name.name, name.ns, allocation.agent, allocation.version,
                      allocation.group->image, to_text(allocation.health),
                      scheduler_in(stage, cluster).allocations.at(allocation.id).failed,
                      allocation.canary, allocation.reschedules, allocation.round});
    }
  }
  return rows;
}

Rows deployments(const Stage& stage, const ClusterLedger& cluster) {
  Rows rows;
  for (const auto& [name, job] : scheduler_in(stage, cluster).jobs) {
    rows.push_back({name.name, name.ns, job.version, to_text(job.deployment), job.unpromoted,
                    job.reverted, job.spec.group.image, job.spec.count, job.spec.max_parallel,
                    job.spec.canaries, job.spec.auto_promote, job.spec.auto_revert});
  }
  return rows;
}

Rows tasks(const Stage& stage, const ClusterLedger& cluster) {
  Rows rows;
  for (const auto& [id, allocation] : scheduler_in(stage, cluster).allocations) {
    const core::Allocation& stored = allocation.stored;
    for (const auto& [name, task] : allocation.tasks) {
      if (task.running())
        rows.push_back({stored.job.name, stored.job.ns, stored.agent, name, stored.group->image,
                        stored.version, stored.canary, task.state->attempt.run});
    }
  }
  return rows;
}

void possible_tasks(sim::PossibleValues& values) {
  values.add("main");
  values.add_all(values.given({"run-job", "tasks"}));
  values.add_all(values.given({"run-job", "lifecycle-tasks.name"}));
  for (const std::string& hook : values.given({"run-job", "lifecycle-tasks.hook"})) {
    values.add_all({hook, hook + "-sidecar"});
  }
}

}  // namespace

void declare_workload_tables(sim::WorldType& world) {
  const Param job =
      param::text("job", "The job's name.").holding(sim::values_given({{"run-job", "job"}}));
  const Param agent =
      param::text("agent", "The agent that it is placed on.").holding(possible_agents);
  const Param version = param::integer("version", "The job's version, from 1.");
  const Param image =
      param::text("image", "What it runs.").holding(sim::values_given({{"run-job", "image"}}));
  add_cluster_table(world, "allocations", "The allocations that the scheduler wants running.",
                    {job, namespace_column(), agent, version, image,
                     param::choice<core::Health>("health", "The verdict that the scheduler holds."),
                     param::flag("failed", "Whether a task has exited with no restart left."),
                     param::flag("canary", "Whether it awaits promotion."),
                     param::integer("reschedules", "How many failed allocations it has followed."),
                     param::integer("restarts", "How often it has been told to restart in place.")},
                    allocations);
  add_cluster_table(world, "deployments", "The latest deployment of each job.",
                    {job, namespace_column(), version,
                     param::choice<core::DeploymentStatus>(
                         "status", "How it stands; cancelled for a stopped job."),
                     param::flag("unpromoted", "Whether it is at its canaries."),
                     param::flag("reverted", "Whether it is an automatic revert."), image,
                     param::integer("count", "How many allocations the job wants."),
                     param::integer("max-parallel", "How many it replaces at a time."),
                     param::integer("canaries", "How many canaries it takes."),
                     param::flag("auto-promote", "Whether it promotes them itself."),
                     param::flag("auto-revert", "Whether it reverts when it fails.")},
                    deployments);
  add_cluster_table(
      world, "tasks", "The tasks that really run.",
      {job, namespace_column(), agent,
       param::text("task", "The task's name.").holding(possible_tasks), image, version,
       param::flag("canary", "Whether its allocation awaits promotion."),
       param::integer("exits", "How often it has exited or been killed, and started again.")},
      tasks);
}

}  // namespace stalemate::world
