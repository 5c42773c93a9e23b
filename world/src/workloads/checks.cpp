// The ledger, invariants, probes and defects of workloads.
#include <array>

#include "domain.hpp"
#include "stalemate/core/workloads/probes.hpp"
#include "stalemate/invariants/workloads.hpp"
#include "workloads/workloads.hpp"

namespace stalemate::world {
namespace {

constexpr auto workload_switches = std::to_array<DefectSwitch>({
    {"health-missing-checks-pass", &core::Defects::health_missing_checks_pass,
     "Only the checks that the agent lists are scanned for failures."},
    {"health-timer-survives-failure", &core::Defects::health_timer_survives_failure,
     "A bad poll does not restart the minimum healthy time."},
});

void follow_workload_changes(Stage& stage, ledger::WorkloadLedger& workloads) {
  sim::Simulation& simulation = stage.simulation();
  const auto scheduler_of = [&stage, &workloads](const auto& change) -> ledger::SchedulerLedger& {
    return workloads.clusters.at(stage.layout().process(change.holder).cluster);
  };
  simulation.feed().on_change<core::Job>([scheduler_of, &simulation](const auto& change) {
    scheduler_of(change).record(*change.after, simulation.now());
  });
  simulation.feed().on_change<core::TaskState>([scheduler_of, &simulation](const auto& change) {
    scheduler_of(change).record(change, simulation.now());
  });
  simulation.feed().on_change<core::Verdict>(
      [scheduler_of](const auto& change) { scheduler_of(change).record(*change.after); });
}

void keep_workload_ledger(const Value& setup, Stage& stage) {
  if (!stage.layout().has_feature(agents_feature)) return;
  auto& workloads = ledger_of(stage).add<ledger::WorkloadLedger>();
  for (auto& [name, cluster] : catalog_ledger(stage).clusters) {
    ledger::SchedulerLedger& own = workloads.clusters[name];
    cluster.on_registration = std::bind_front(&ledger::SchedulerLedger::record_registration, &own);
    for (const sim::Field& agent : setup[clusters_feature][name]["agents"].fields()) {
      own.clients[agent.value.text()] = stage.address(client_name(agent.value.text()), name);
    }
    if (!own.clients.empty()) own.scheduler = stage.address("scheduler", name);
  }
  follow_workload_changes(stage, workloads);
}

}  // namespace

core::Defects workload_defects(const Stage& stage) {
  return defects_among(workload_switches, stage);
}

void add_workload_checks(sim::WorldType& world) {
  world.build.emplace_back(keep_workload_ledger);
  add_checks<ledger::WorkloadLedger>(world, invariants::workload_checks());
  add_probes(world, core::probe::workloads);
  add_defects(world, workload_switches);
}

}  // namespace stalemate::world
