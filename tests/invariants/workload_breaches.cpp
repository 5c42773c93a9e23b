// Breaches in jobs, their registration and their health.
#include "invariants/breach.hpp"
#include "stalemate/records/agent_requests.hpp"
#include "stalemate/sim/kernel/disk.hpp"

namespace stalemate::test {
namespace {

using sim::Stage;

std::string on_one_agent(const std::string& steps) {
  return "world: {clusters: {dc1: {agents: [n1]}}}\nsteps: [" + steps + "]";
}

ledger::ClusterLedger& cluster_in(Stage& stage) {
  return world::ledger_of(stage).get<ledger::CatalogLedger>().clusters.at("dc1");
}

void deregister_as_client(Stage& stage) {
  const auto& [id, service] = *cluster_in(stage).agents.at("n1").services.begin();
  go_rogue(stage, "n1-client", "n1", core::RemoveService{id, service.service});
}

Tampering forge_verdict(core::Health health) {
  return [health](Stage& stage) {
    const core::Verdict verdict{world::ledger_of(stage)
                                    .get<ledger::WorkloadLedger>()
                                    .clusters.at("dc1")
                                    .allocations.begin()
                                    ->first,
                                health};
    stage.host("n1-client").process()->publish<core::Verdict>(nullptr, &verdict);
  };
}

Tampering forge_job(void (*edit)(core::Job&)) {
  return [edit](Stage& stage) {
    const core::Job before = world::ledger_of(stage)
                                 .get<ledger::WorkloadLedger>()
                                 .clusters.at("dc1")
                                 .jobs.begin()
                                 ->second;
    core::Job after = before;
    edit(after);
    stage.host("scheduler").process()->publish(&before, &after);
  };
}

void kill_main_task(Stage& stage) {
  const auto& allocations =
      world::ledger_of(stage).get<ledger::WorkloadLedger>().clusters.at("dc1").allocations;
  const core::TaskState running{allocations.begin()->first, "main"};
  const core::TaskState killed{running.allocation, running.task, {}, core::TaskPhase::killed};
  stage.host("machines").process()->publish(&running, &killed);
}

void start_main_task_early(Stage& stage) {
  const core::TaskState task{world::ledger_of(stage)
                                 .get<ledger::WorkloadLedger>()
                                 .clusters.at("dc1")
                                 .allocations.begin()
                                 ->first,
                             "main"};
  stage.host("machines").process()->publish<core::TaskState>(nullptr, &task);
}

void promote_unasked(core::Job& job) {
  job.unpromoted = false;
  job.allocations.erase(job.allocations.begin());
  job.allocations.back().canary = false;
}

void replace_all_at_once(core::Job& job) {
  ++job.version;
  job.deployment = core::DeploymentStatus::running;
  for (core::Allocation& allocation : job.allocations) {
    allocation.id += "-next";
    allocation.version = job.version;
    allocation.health = core::Health::unset;
  }
}

void reschedule_at_once(core::Job& job) {
  core::Allocation& allocation = job.allocations.front();
  allocation.id += "-next";
  allocation.failed = false;
  ++allocation.reschedules;
}

/// Restarts a process on a disk whose files have all turned to garbage.
Tampering garble_disk(std::string process) {
  return [process](Stage& stage) {
    sim::Host& host = stage.host(process);
    host.crash();
    for (auto& [name, file] : host.disk().files()) file = sim::DiskFile(std::string(40, '\xff'));
    host.restart();
  };
}

}  // namespace

std::vector<Breach> workload_breaches() {
  const std::string job =
      "run-job: {job: web, count: 2, min-healthy: 5s, deadline: 20s, checks: [name: alive]}, ";
  const std::string fail_check = "set-check: {job: web, check: alive, status: critical}";
  const std::string early = on_one_agent(job + "wait: 1s, tamper");
  const std::string late = on_one_agent(job + "settle, tamper");
  const std::string restarting =
      "run-job: {job: web, checks: [{name: alive, restart-after-failures: 3}]}, settle, tamper, ";
  return {
      {"wanted-not-removed", "a client killed a task whose checks had not failed for long enough",
       on_one_agent(restarting + "wait: 1s"), kill_main_task},
      {"rollout-finishes", "a check kept failing, and its task was not restarted",
       on_one_agent(restarting + fail_check), freeze_process("n1")},
      {"restart-loses-nothing", "the restart of an agent lost a record that it had acknowledged",
       late, garble_disk("n1")},
      {"restart-loses-nothing", "the restart of a scheduler lost a record that it had acknowledged",
       late, garble_disk("scheduler")},
      {"workloads-registered", "a running workload's service or check is not registered",
       on_one_agent("tamper, " + job + "settle"), freeze_process("n1")},
      {"workloads-registered", "a service is registered that no running workload has",
       on_one_agent(job + "settle, tamper, stop-job: {job: web}"), kill_process("n1-client")},
      {"wanted-not-removed", "a client deregistered a service that was wanted", late,
       deregister_as_client},
      {"wanted-not-removed", "the scheduler stopped an allocation that was wanted", late,
       forge_job([](core::Job& stored) { stored.allocations.pop_back(); })},
      {.invariant = "verdicts-justified",
       .what = "an allocation was called healthy with a check missing",
       .scenario =
           on_one_agent("slow-check-registration: {agent: n1, delay: 8s}, " + job + "wait: 9s"),
       .defect = "health-missing-checks-pass"},
      {.invariant = "verdicts-justified",
       .what = "an allocation was called healthy with a check failing",
       .scenario = on_one_agent(job + "wait: 2s, " + fail_check),
       .defect = "health-timer-survives-failure"},
      {"verdicts-justified",
       "an allocation was called healthy before its tasks had run long enough", early,
       forge_verdict(core::Health::healthy)},
      {"verdicts-justified", "an allocation was called unhealthy before its deadline", early,
       forge_verdict(core::Health::unhealthy)},
      {"verdicts-justified", "an allocation was judged a second time", late,
       forge_verdict(core::Health::unhealthy)},
      {"verdicts-justified", "a deployment was called successful too early", early,
       forge_job(
           [](core::Job& stored) { stored.deployment = core::DeploymentStatus::successful; })},
      {"rollout-finishes", "a deployment neither succeeded nor failed", early,
       kill_process("scheduler")},
      {"rollout-finishes", "an allocation never got its verdict", early, kill_process("n1-client")},
      {"verdicts-justified", "a deployment was failed before its progress deadline", early,
       forge_job([](core::Job& stored) { stored.deployment = core::DeploymentStatus::failed; })},
      {"rollout-finishes", "a failed allocation was never replaced",
       on_one_agent(
           "run-job: {job: web, restarts: 0}, settle, exit-task: {job: web}, wait: 1s, tamper"),
       kill_process("scheduler")},
      {"rollout-limits-hold", "an allocation was rescheduled before its delay was over",
       on_one_agent(
           "run-job: {job: web, restarts: 0}, settle, exit-task: {job: web}, wait: 1s, tamper"),
       forge_job(reschedule_at_once)},
      {"rollout-finishes", "a restart in place never reached a task",
       on_one_agent(job + "settle, tamper, restart-job: {job: web}"), kill_process("n1-client")},
      {"rollout-limits-hold", "a task started before one that it must wait for",
       on_one_agent("run-job: {job: web, lifecycle-tasks: [hook: prestart]}, wait: 100ms, tamper"),
       start_main_task_early},
      {"rollout-limits-hold", "canaries were promoted that no user had approved",
       on_one_agent(job + "settle, run-job: {job: web, count: 2, canaries: 1}, settle, tamper"),
       forge_job(promote_unasked)},
      {"requests-honoured", "a request was never answered",
       on_one_agent("tamper, " + job + "settle"), kill_process("scheduler")},
      {"rollout-limits-hold", "a deployment replaced more allocations at once than it may", late,
       forge_job(replace_all_at_once)},
  };
}

}  // namespace stalemate::test
