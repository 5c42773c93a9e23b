#include "kubernetes/kubernetes.hpp"

namespace stalemate::world {
namespace {

using core::Object;
using Row = sim::Table::Row;

/// The columns that every table of objects starts with.
std::vector<Param> object_columns(std::vector<Param> own) {
  own.insert(own.begin(),
             {param::text("name", "Its name."), namespace_column(),
              param::text("owner", "The name of its controller, or else of its first owner."),
              param::flag("deleting", "Whether it is marked for deletion."),
              param::integer("finalizers", "How many it carries.")});
  return own;
}

Row object_row(const Object& object, const Row& own) {
  const core::OwnerReference* owner = object.controller();
  if (owner == nullptr && !object.owners.empty()) owner = &object.owners.front();
  Row row{object.name(), object.ns(), owner != nullptr ? owner->name : "",
          object.deleted.has_value(), object.finalizers.size()};
  row.insert(row.end(), own.begin(), own.end());
  return row;
}

void add_kind_table(sim::WorldType& world, std::string name, std::string_view kind,
                    std::vector<Param> columns, Row (*cells)(const Object&)) {
  world.tables.push_back({std::move(name), fmt::format("The {} objects in the store.", kind),
                          kubernetes_feature, object_columns(std::move(columns)),
                          [kind, cells](Stage& stage) {
                            Rows rows;
                            for (const auto& [key, object] :
                                 stage.part<KubernetesPart>().store.tables().of_kind(kind)) {
                              rows.push_back(object_row(*object, cells(*object)));
                            }
                            return rows;
                          }});
}

Rows all_objects(Stage& stage) {
  Rows rows;
  for (const auto& [kind, objects] : stage.part<KubernetesPart>().store.tables().by_kind) {
    if (kind == core::namespace_kind) continue;
    for (const auto& [name, object] : objects) rows.push_back(object_row(*object, {kind}));
  }
  return rows;
}

Row set_cells(const Object& set) {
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

Row revision_cells(const Object& revision) {
  const auto& spec = revision.spec.as<core::RevisionSpec>();
  return {spec.data.image, spec.number};
}

Row pod_cells(const Object& pod) {
  return {pod.spec.as<core::PodSpec>().pod_template.image,
          !pod.deleted && pod.status.as<core::PodStatus>().ready};
}

Row service_cells(const Object& service) {
  const auto& spec = service.spec.as<core::ServiceSpec>();
  return {to_text(spec.type), spec.internal, to_text(spec.traffic_policy), spec.ports.size(),
          !service.status.as<core::ServiceStatus>().ingress.empty()};
}

Rows cloud_resources(Stage& stage) {
  Rows rows;
  for (const auto& [key, part] : stage.part<KubernetesPart>().cloud) {
    rows.push_back(
        {to_text(key.type), key.name, part.service.name, part.service.ns, part.shared()});
  }
  return rows;
}

}  // namespace

void declare_kubernetes_tables(sim::WorldType& world) {
  const Param kind =
      param::choice("kind", "Its kind.",
                    {std::string(core::service_kind), std::string(core::stateful_set_kind),
                     std::string(core::pod_kind), std::string(core::config_map_kind),
                     std::string(core::revision_kind)});
  world.tables.push_back({"objects", "Every object in the store, but for namespaces.",
                          kubernetes_feature, object_columns({kind}), all_objects});

  add_kind_table(world, "namespaces", core::namespace_kind, {},
                 [](const Object&) { return Row(); });
  const Param image = param::text("template", "The image of its template.");
  add_kind_table(world, "statefulsets", core::stateful_set_kind,
                 {param::integer("replicas", "How many pods it wants."), image,
                  param::integer("ready-replicas", "How many its status calls ready."),
                  param::integer("updated-replicas", "How many its status calls updated."),
                  param::flag("complete", "Whether its status says that the rollout is over."),
                  param::integer("collisions", "Its count of hash collisions.")},
                 set_cells);
  add_kind_table(world, "revisions", core::revision_kind,
                 {image, param::integer("number", "Its place in the history.")}, revision_cells);
  add_kind_table(world, "pods", core::pod_kind,
                 {image, param::flag("ready", "Whether it runs, and is not being deleted.")},
                 pod_cells);
  add_kind_table(world, "services", core::service_kind,
                 {param::choice<core::ServiceType>("type", "Its type."),
                  param::flag("internal", "Whether it asks for an internal balancer."),
                  param::choice<core::TrafficPolicy>("traffic-policy", "Its traffic policy."),
                  param::integer("ports", "How many ports it has."),
                  param::flag("provisioned", "Whether its status shows a balancer's address.")},
                 service_cells);

  world.tables.push_back({"cloud-resources",
                          "The parts of load balancers that the cloud holds.",
                          kubernetes_feature,
                          {param::choice<core::CloudType>("type", "What sort of part it is."),
                           param::text("name", "The cloud's name for it."),
                           param::text("service", "The Service that it was built for."),
                           param::text("namespace", "That Service's namespace."),
                           param::flag("shared", "Whether Services share it.")},
                          cloud_resources});
}

}  // namespace stalemate::world
