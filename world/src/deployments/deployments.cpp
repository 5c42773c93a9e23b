#include "deployments/deployments.hpp"

#include <algorithm>

#include "stalemate/core/deployments/controller.hpp"
#include "stalemate/core/deployments/probes.hpp"
#include "stalemate/core/objects/built_in_kinds.hpp"
#include "stalemate/invariants/deployments.hpp"

namespace stalemate::world {
namespace {

constexpr const char* deployment_controller = "deployment-controller";

const core::Condition* progress_of(const core::Object& deployment) {
  return core::find_condition(deployment.status.as<core::KubernetesDeploymentStatus>().conditions,
                              "Progressing");
}

sim::Table::Row kubernetes_deployment_cells(const core::Object& deployment) {
  const auto& spec = deployment.spec.as<core::KubernetesDeploymentSpec>();
  const auto& status = deployment.status.as<core::KubernetesDeploymentStatus>();
  const bool complete = status.observed_generation == deployment.generation &&
                        status.updated == spec.replicas && status.replicas == spec.replicas &&
                        status.available == spec.replicas;
  return {spec.replicas, spec.pod_template.image, status.updated, status.available,
          complete,      status.collision_count};
}

void list_deployment_timers(Stage& stage, Timers& timers) {
  for (const auto& [name, deployment] : stored_objects(stage).of_kind(core::deployment_kind)) {
    const auto& spec = deployment->spec.as<core::KubernetesDeploymentSpec>();
    timers.waits =
        std::max(timers.waits, (std::int64_t{spec.replicas} + 2) * spec.min_ready_seconds);
    const core::Condition* progress = progress_of(*deployment);
    const bool runs =
        progress != nullptr && progress->holds() && progress->reason != "NewReplicaSetAvailable";
    timers.add_deadline(stage, deployment_controller, runs ? progress->updated : std::nullopt,
                        spec.progress_deadline_seconds);
  }
}

}  // namespace

void add_deployments(Objects& objects) {
  add_replica_sets(objects);
  sim::WorldType& world = objects.world();
  world.subsystems.push_back({deployments_subsystem,
                              "Kubernetes Deployments and their rollouts.",
                              {replicasets_subsystem},
                              draw_kubernetes});
  objects.add_kind({core::built_in_kind(core::deployment_kind), deployments_subsystem});
  add_controller_on_demand(
      objects,
      {.name = deployment_controller,
       .calls = {informer_calls(core::replica_set_kind,
                                {"get", "create", "update", "patch", "delete"}),
                 informer_calls(core::deployment_kind, {"get", "update-status"}),
                 {{"list", core::pod_kind}}},
       .subsystem = deployments_subsystem},
      core::deployment_kind, core::start_deployment_controller);
  add_controller_checks<ledger::DeploymentLedger>(world, deployment_controller,
                                                  invariants::deployment_checks(),
                                                  invariants::add_deployment_rules);
  add_probes(world, core::probe::deployments);
  add_timers(world, list_deployment_timers);
  declare_deployment_verbs(objects);
  objects
      .add_table("kubernetes-deployments", core::deployment_kind,
                 {param::integer("replicas", "How many pods it wants."), template_column(),
                  param::integer("updated-replicas", "How many its status calls updated."),
                  param::integer("available-replicas", "How many its status calls available."),
                  param::flag("complete", "Whether `kubectl rollout status` would call it done."),
                  param::integer("collisions", "Its count of hash collisions.")},
                 kubernetes_deployment_cells)
      .twin = sim::TwinRole::history;
}

}  // namespace stalemate::world
