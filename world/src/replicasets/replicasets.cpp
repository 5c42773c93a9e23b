#include "stalemate/invariants/replicasets.hpp"

#include <algorithm>

#include "pods/pods.hpp"
#include "stalemate/core/objects/built_in_kinds.hpp"
#include "stalemate/core/pods/templates.hpp"
#include "stalemate/core/replicasets/controller.hpp"
#include "stalemate/core/replicasets/probes.hpp"
#include "stalemate/records/deployments.hpp"

namespace stalemate::world {
namespace {

using core::ReplicaSetSpec;

constexpr const char* replica_set_controller = "replicaset-controller";

void edit_replica_set(const Value& args, core::Object& set) {
  ReplicaSetSpec spec = set.spec.as<ReplicaSetSpec>();
  if (spec.selector.empty()) {
    spec.selector.labels = set.labels = {{"app", set.name()}};
    spec.pod_template = plain_template("app", set.name(), "v1");
  }
  take_count(args, "replicas", spec.replicas);
  take_image(args, spec.pod_template);
  take_seconds(args, "min-ready", spec.min_ready_seconds);
  spec.unhashed_template = core::manifest::without_hash(spec.pod_template);
  set.spec = core::Payload(std::move(spec));
}

sim::Table::Row replica_set_cells(const core::Object& set) {
  const auto& spec = set.spec.as<ReplicaSetSpec>();
  const auto& status = set.status.as<core::ReplicaSetStatus>();
  return {spec.replicas, spec.pod_template.image, status.ready, status.available};
}

void list_replica_timers(Stage& stage, Timers& timers) {
  for (const auto& [name, set] : stored_objects(stage).of_kind(core::replica_set_kind))
    timers.waits =
        std::max<std::int64_t>(timers.waits, set->spec.as<ReplicaSetSpec>().min_ready_seconds);
}

}  // namespace

void add_replica_sets(Objects& objects) {
  add_pod_control(objects);
  sim::WorldType& world = objects.world();
  world.subsystems.push_back(
      {replicasets_subsystem, "ReplicaSets and their pods.", {pods_subsystem}, draw_kubernetes});
  objects.add_kind({core::built_in_kind(core::replica_set_kind), replicasets_subsystem});
  add_controller_on_demand(
      objects,
      {.name = replica_set_controller,
       .calls = {informer_calls(core::pod_kind, {"get", "create", "patch", "delete"}),
                 informer_calls(core::replica_set_kind, {"get", "update-status"})},
       .subsystem = replicasets_subsystem},
      core::replica_set_kind, core::start_replica_set_controller);
  add_controller_checks<ledger::ReplicaSetLedger>(world, replica_set_controller,
                                                  invariants::replica_set_checks(),
                                                  invariants::add_replica_set_rules);
  add_probes(world, core::probe::replicasets);
  add_timers(world, list_replica_timers);
  objects.add_apply_verb("apply-replicaset", core::replica_set_kind,
                         {replicas_param(), template_param(), min_ready_param()}, edit_replica_set);
  objects
      .add_table("replicasets", core::replica_set_kind,
                 {param::integer("replicas", "How many pods it wants."), template_column(),
                  param::integer("ready-replicas", "How many its status calls ready."),
                  param::integer("available-replicas", "How many its status calls available.")},
                 replica_set_cells)
      .twin = sim::TwinRole::history;
}

}  // namespace stalemate::world
