// A scheduler for each cluster that lists agents, and a client beside each of those agents.
#include <array>

#include "stalemate/core/workloads/client.hpp"
#include "stalemate/core/workloads/scheduler.hpp"
#include "stalemate/core/workloads/timers.hpp"
#include "stalemate/records/agent_requests.hpp"
#include "stalemate/runtime/backoff.hpp"
#include "workloads/workloads.hpp"

namespace stalemate::world {
namespace {

constexpr auto client_calls = std::to_array<sim::CallPattern>({
    {"register", core::local_service_kind, true},
    {"deregister", core::local_service_kind, true},
    {"list", core::local_service_kind},
    {"list", core::local_check_kind},
    {"report", core::allocation_kind, true},
    {"watch", core::allocation_kind, false, true},
});

void lay_out_workloads(const Value& setup, sim::Layout& layout) {
  for (const auto& [name, cluster, position] : setup[clusters_feature].fields()) {
    if (cluster["agents"].fields().empty()) continue;
    layout.add_process(
        {.cluster = name, .name = "scheduler", .subsystem = workloads_subsystem, .has_disk = true});
    for (const sim::Field& agent : cluster["agents"].fields()) {
      layout.add_process({.cluster = name,
                          .name = client_name(agent.value.text()),
                          .calls = client_calls,
                          .subsystem = workloads_subsystem,
                          .has_disk = true});
    }
  }
}

void build_workloads(const Value& setup, Stage& stage) {
  if (!stage.layout().has_feature(agents_feature)) return;
  stage.add_part<WorkloadsPart>();
  const core::Defects defects = workload_defects(stage);
  for (const auto& [name, cluster, position] : setup[clusters_feature].fields()) {
    if (cluster["agents"].fields().empty()) continue;
    const Address scheduler = stage.address("scheduler", name);
    std::vector<std::string> agents;
    for (const sim::Field& item : cluster["agents"].fields()) {
      const std::string& agent = agents.emplace_back(item.value.text());
      sim::Host& client = stage.host(client_name(agent), name);
      boot_with<core::Client>(client,
                              core::ClientConfig{agent, stage.address(agent, name), scheduler,
                                                 stage.address("machines", name)},
                              defects);
    }
    boot_with<core::Scheduler>(stage.simulation().host(scheduler), agents);
  }
}

}  // namespace

void WorkloadsPart::note(const std::string& cluster, const core::JobSpec& spec) {
  Submitted& job = jobs_[{cluster, spec.name}];
  if (std::ranges::count(job.groups, spec.group) == 0) job.groups.push_back(spec.group);

  // Requests can overtake each other, so any two versions may come in either order.
  Duration lifecycle_time{};
  for (const core::TaskSpec& task : spec.group.tasks) lifecycle_time += task.runs_for;
  job.least_parallel = std::min(job.least_parallel, spec.max_parallel);
  job.longest_turn = std::max({job.longest_turn, spec.group.deadline + 1s, lifecycle_time + 1s});
  job.longest_wait = std::max(job.longest_wait, spec.progress_deadline + spec.reschedule_delay);
  for (const core::CheckSpec& check : spec.group.checks) {
    if (check.restart_after_failures == 0) continue;
    const Duration run = (check.restart_after_failures + 2) * 2 * core::check_restart_interval +
                         core::task_restart_delay;
    job.longest_failing = std::max(job.longest_failing,
                                   (spec.group.tasks.front().restarts + 1) * run + lifecycle_time);
  }
  if (spec.reschedules != core::JobSpec::unlimited)
    job.most_reschedules = std::max(job.most_reschedules, spec.reschedules);
  job.longest_delay = std::max(job.longest_delay, spec.reschedule_delay);
  job.reverts = job.reverts || spec.auto_revert;
  const int replaced = std::min(job.most_allocations, spec.count);
  job.most_allocations = std::max(job.most_allocations, spec.count);

  // Canaries and new allocations come first, and old ones are replaced in batches, each judged by
  // its deadline. A deployment that stalls fails at its progress deadline, and its last batch is
  // judged after. Its revert may do all that again.
  const int batches = 3 + (replaced + job.least_parallel - 1) / job.least_parallel;
  const Duration failing =
      job.longest_failing == 0s
          ? 0s
          : (job.most_reschedules + 1) * (job.longest_failing + job.longest_delay);
  const Duration deployment = batches * job.longest_turn + job.longest_wait + failing;
  longest_deployment_ = std::max(longest_deployment_, job.reverts ? 2 * deployment : deployment);
}

// A client may be backing off from the scheduler, then from its agent, and then with its report.
Duration WorkloadsPart::settle_bound() const {
  return longest_deployment_ + core::service_sync_interval + 3 * longest_backoff;
}

Duration WorkloadsPart::quiet_window() const {
  return core::service_sync_interval + default_call_timeout;
}

void declare_workloads(sim::WorldType& world) {
  world.lay_out.emplace_back(lay_out_workloads);
  world.build.emplace_back(build_workloads);
  world.subsystems.push_back(
      {workloads_subsystem,
       "Jobs, their deployments and the health of their allocations.",
       {},
       [](sim::Random& random, Value& setup) { draw_clusters(random, setup, 1, true); }});
  declare_job_verbs(world);
  declare_registration_faults(world);
  declare_workload_tables(world);
}

}  // namespace stalemate::world
