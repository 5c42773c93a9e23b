#include "statefulsets/statefulsets.hpp"

#include "pods/pods.hpp"
#include "stalemate/core/statefulsets/controller.hpp"
#include "stalemate/core/statefulsets/kinds.hpp"
#include "stalemate/core/statefulsets/kubelet.hpp"

namespace stalemate::world {
namespace {

sim::Table::Row set_cells(const core::Object& set) {
  const auto& spec = set.spec.as<core::StatefulSetSpec>();
  const auto& status = set.status.as<core::StatefulSetStatus>();
  return {spec.replicas,
          spec.pod_template.image,
          status.ready,
          status.updated,
          !status.update_revision.empty() && status.observed_generation == set.generation &&
              status.current_revision == status.update_revision && status.ready == spec.replicas,
          status.collision_count};
}

sim::Table::Row revision_cells(const core::Object& revision) {
  const auto& spec = revision.spec.as<core::RevisionSpec>();
  return {spec.data.image, spec.number};
}

sim::Table::Row pod_cells(const core::Object& pod) {
  return {pod.spec.as<core::PodSpec>().pod_template.image,
          !pod.deleted && pod.status.as<core::PodStatus>().ready,
          to_text(pod.status.as<core::PodStatus>().phase)};
}

// All three are history: a template that the controller never saw leaves no revision, and a pod
// below a partition keeps whichever one it got.
void declare_set_tables(Objects& objects) {
  const Param image = template_column();
  objects
      .add_table("statefulsets", core::stateful_set_kind,
                 {param::integer("replicas", "How many pods it wants."), image,
                  param::integer("ready-replicas", "How many its status calls ready."),
                  param::integer("updated-replicas", "How many its status calls updated."),
                  param::flag("complete", "Whether its status says that the rollout is over."),
                  param::integer("collisions", "Its count of hash collisions.")},
                 set_cells)
      .twin = sim::TwinRole::history;
  objects
      .add_table("revisions", core::revision_kind,
                 {image, param::integer("number", "Its place in the history.")}, revision_cells)
      .twin = sim::TwinRole::history;
  objects
      .add_table("pods", core::pod_kind,
                 {image, param::flag("ready", "Whether it runs, and is not being deleted."),
                  param::choice<core::PodPhase>("phase", "Its phase.")},
                 pod_cells)
      .twin = sim::TwinRole::history;
}

}  // namespace

void add_statefulsets(Objects& objects) {
  sim::WorldType& world = objects.world();
  world.subsystems.push_back({statefulsets_subsystem,
                              "StatefulSets, their revisions and their pods.",
                              {objects_subsystem},
                              draw_kubernetes});
  for (const core::Kind& kind : core::stateful_set_kinds()) {
    FuzzedKind type{kind, statefulsets_subsystem};
    if (kind.name == core::pod_kind) type.names = {"web-0", "web-1", "web-2", "db-0"};
    // A revision's name is a hash, which generators cannot guess.
    if (kind.name == core::revision_kind) type.names.clear();
    objects.add_kind(std::move(type));
  }
  objects.add_controller(
      {.name = "statefulset-controller",
       .calls = {informer_calls(core::revision_kind,
                                {"get", "create", "update", "patch", "delete"}),
                 informer_calls(core::pod_kind, {"create", "patch", "delete"}),
                 informer_calls(core::stateful_set_kind, {"get", "update-status"}),
                 informer_calls(core::claim_kind, {"get", "create", "update"})},
       .subsystem = statefulsets_subsystem},
      [](Process& process, Stage& stage) {
        return std::make_shared<core::StatefulSetController>(process, api_servers(stage),
                                                             statefulset_defects(stage));
      });
  objects.add_default_node();
  objects.add_controller({.name = "kubelet",
                          .calls = {informer_calls(core::pod_kind, {"update-status", "delete"})},
                          .subsystem = statefulsets_subsystem},
                         [](Process& process, Stage& stage) {
                           return std::make_shared<core::Kubelet>(process, api_servers(stage),
                                                                  image_runs);
                         });
  add_statefulset_checks(world);
  declare_statefulset_verbs(world);
  declare_set_tables(objects);
}

}  // namespace stalemate::world
