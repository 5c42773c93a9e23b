#include "deployments/deployments.hpp"
#include "stalemate/core/deployments/names.hpp"

namespace stalemate::world {
namespace {

using core::KubernetesDeploymentSpec;

void take_limit(const Value& args, std::string_view key, core::CountOrPercent& limit) {
  if (args[key].given()) limit = {static_cast<int>(args[key].integer())};
}

void edit_deployment(const Value& args, core::Object& deployment) {
  KubernetesDeploymentSpec spec = deployment.spec.as<KubernetesDeploymentSpec>();
  if (spec.selector.empty()) {
    spec.selector = {{"app", deployment.name()}};
    spec.pod_template = plain_template("app", deployment.name(), "v1");
  }
  take_count(args, "replicas", spec.replicas);
  take_image(args, spec.pod_template);
  take_count(args, "history-limit", spec.history_limit);
  take_seconds(args, "min-ready", spec.min_ready_seconds);
  take_seconds(args, "progress-deadline", spec.progress_deadline_seconds);
  if (args["paused"].given()) spec.paused = args["paused"].flag();
  if (args["strategy"].given()) spec.recreate = args["strategy"].text() == "Recreate";
  take_limit(args, "max-surge", spec.max_surge);
  take_limit(args, "max-unavailable", spec.max_unavailable);
  if (spec.recreate) {
    // A manifest of a Recreate has neither.
    spec.max_surge = KubernetesDeploymentSpec().max_surge;
    spec.max_unavailable = KubernetesDeploymentSpec().max_unavailable;
  }
  deployment.spec = core::Payload(std::move(spec));
}

Task<Status> collide_replica_set(Stage& stage, Value args) {
  const core::ObjectKey key = key_in(args, core::deployment_kind, "deployment");
  const core::ObjectPtr stored = stored_objects(stage).find(key);
  core::Object deployment = stored ? *stored : core::Object{.key = key};
  edit_deployment(args, deployment);
  const std::string name = core::replica_set_name(
      key.name.name, deployment.spec.as<KubernetesDeploymentSpec>().pod_template,
      deployment.status.as<core::KubernetesDeploymentStatus>().collision_count);
  const core::PodTemplate other = plain_template("collides-with", key.name.name, "unrelated");
  core::ReplicaSetSpec spec{.replicas = 0, .pod_template = other, .unhashed_template = other.json};
  spec.selector.labels = *other.labels;
  return create_object(stage, {.key = {core::replica_set_kind, {key.name.ns, name}},
                               .labels = *other.labels,
                               .spec = core::Payload(std::move(spec))});
}

Task<Status> delete_replica_set(Stage& stage, Value args) {
  for (const auto& [name, set] : stored_objects(stage).of_kind(core::replica_set_kind)) {
    if (name.ns != args["namespace"].text() || set->controller() == nullptr ||
        set->controller()->name != args["deployment"].text() ||
        set->spec.as<core::ReplicaSetSpec>().pod_template.image != args["template"].text())
      continue;
    core::DeleteObject request{.key = set->key,
                               .insist_on_propagation = args["propagation"].given()};
    if (request.insist_on_propagation)
      request.propagation = from_text<core::Propagation>(args["propagation"].text());
    co_return status_of(co_await call_api(stage, std::move(request)));
  }
  co_return Error{Code::not_found, "there is no such ReplicaSet"};
}

Param limit_param(std::string name, std::string doc) {
  return param::integer(std::move(name), std::move(doc))
      .between(0, 100'000)
      .pool({1, 0, 2})
      .drawn(Drawn::rarely)
      .only_with("a strategy other than Recreate",
                 [](const Value& step) { return step["strategy"] != Value("Recreate"); });
}

}  // namespace

void declare_deployment_verbs(Objects& objects) {
  objects.add_apply_verb(
      "apply-deployment", core::deployment_kind,
      {replicas_param(), template_param(),
       param::choice("strategy", "Whether old and new pods may run side by side.",
                     {"RollingUpdate", "Recreate"})
           .drawn(Drawn::rarely),
       limit_param("max-surge", "How many pods a rolling update may add; 25% at first."),
       limit_param("max-unavailable",
                   "How many pods a rolling update may do without; 25% at first."),
       min_ready_param(),
       param::integer("history-limit", "How many old ReplicaSets to keep; 10 at first.")
           .between(0, 100'000)
           .pool({0, 1})
           .drawn(Drawn::rarely),
       seconds_param("progress-deadline", "How long a rollout may stall; 10m at first.")
           .pool({30s, 5s})
           .drawn(Drawn::rarely),
       param::flag("paused", "A new template waits, and only `replicas` is followed.")
           .drawn(Drawn::rarely)},
      edit_deployment);

  std::vector<Param> revision{object_name_param("deployment", "The Deployment."), namespace_param(),
                              template_param().required()};
  objects.world().add_request(
      {"collide-replicaset",
       "Store an unrelated ReplicaSet under the name that a template would take.",
       deployments_subsystem, kubernetes_feature, 1},
      revision, collide_replica_set);
  revision.push_back(param::choice<core::Propagation>("propagation", "What becomes of its pods."));
  objects.world()
      .add_request(
          {"delete-replicaset", "Delete the ReplicaSet that holds a template of a Deployment.",
           deployments_subsystem, kubernetes_feature, 1},
          revision, delete_replica_set)
      .targets = {"replicasets", {{"deployment", "owner"}}};
}

}  // namespace stalemate::world
