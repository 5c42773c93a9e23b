#include "pods/manifests.hpp"
#include "pods/rules.hpp"

namespace stalemate::core {
namespace {

using manifest::Document;
using manifest::Json;
using manifest::put_if_set;

void encode_deployment(const Object& deployment, Json& json) {
  const auto& spec = deployment.spec.as<KubernetesDeploymentSpec>();
  Json strategy{{"type", spec.recreate ? "Recreate" : "RollingUpdate"}};
  if (!spec.recreate) {
    strategy["rollingUpdate"] = {
        {"maxSurge", manifest::encode_count_or_percent(spec.max_surge)},
        {"maxUnavailable", manifest::encode_count_or_percent(spec.max_unavailable)}};
  }
  json["spec"] = {{"replicas", spec.replicas},
                  {"selector", manifest::encode_selector(spec.selector)},
                  {"template", manifest::from_json_text(spec.pod_template.json)},
                  {"strategy", std::move(strategy)},
                  {"revisionHistoryLimit", spec.history_limit},
                  {"progressDeadlineSeconds", spec.progress_deadline_seconds}};
  put_if_set(json["spec"], "minReadySeconds", spec.min_ready_seconds);
  put_if_set(json["spec"], "paused", spec.paused);

  const auto& status = deployment.status.as<KubernetesDeploymentStatus>();
  Json& out = json["status"] = Json::object();
  put_if_set(out, "observedGeneration", status.observed_generation);
  put_if_set(out, "replicas", status.replicas);
  put_if_set(out, "updatedReplicas", status.updated);
  put_if_set(out, "readyReplicas", status.ready);
  put_if_set(out, "availableReplicas", status.available);
  put_if_set(out, "unavailableReplicas", status.unavailable);
  put_if_set(out, "collisionCount", status.collision_count);
  manifest::put_conditions(out, status.conditions, "lastUpdateTime");
}

KubernetesDeploymentSpec decode_deployment_spec(Document in, FieldErrors& errors) {
  KubernetesDeploymentSpec spec;
  spec.replicas = in.take_int("replicas", spec.replicas);
  spec.selector = decode_selector(in, errors);
  spec.pod_template =
      decode_template(in.take_document("template"), manifest::TemplateUse::service, errors);
  spec.min_ready_seconds = in.take_int("minReadySeconds");
  spec.history_limit = take_count(in, "revisionHistoryLimit", spec.history_limit);
  spec.progress_deadline_seconds =
      take_count(in, "progressDeadlineSeconds", spec.progress_deadline_seconds);
  spec.paused = in.take_flag("paused");

  Document strategy = in.take_document("strategy");
  const std::string type = strategy.take_text("type", "RollingUpdate");
  errors.check_choice("spec.strategy", type, {"Recreate", "RollingUpdate"});
  spec.recreate = type == "Recreate";
  if (spec.recreate && strategy.has("rollingUpdate"))
    errors.forbidden("spec.strategy.rollingUpdate",
                     "may not be specified when strategy `type` is 'Recreate'");
  Document rolling = strategy.take_document("rollingUpdate");
  spec.max_surge = take_count_or_percent(rolling, "maxSurge", spec.max_surge);
  spec.max_unavailable = take_count_or_percent(rolling, "maxUnavailable", spec.max_unavailable);
  return spec;
}

void decode_deployment(Document& document, Object& deployment, const Object* /*stored*/) {
  FieldErrors errors;
  deployment.spec = Payload(decode_deployment_spec(document.take_document("spec"), errors));
  manifest::reject_if_any(errors, deployment);
  Document in = document.take_document("status");
  deployment.status =
      Payload(KubernetesDeploymentStatus{.observed_generation = in.take_long("observedGeneration"),
                                         .replicas = in.take_int("replicas"),
                                         .updated = in.take_int("updatedReplicas"),
                                         .ready = in.take_int("readyReplicas"),
                                         .available = in.take_int("availableReplicas"),
                                         .unavailable = in.take_int("unavailableReplicas"),
                                         .collision_count = in.take_int("collisionCount"),
                                         .conditions = take_conditions(in, "lastUpdateTime")});
}

Status admit_deployment(Object& deployment, const Object* stored) {
  const auto& spec = deployment.spec.as<KubernetesDeploymentSpec>();
  if (stored != nullptr && stored->spec == deployment.spec) {
    // Its ReplicaSet takes on its annotations, so a client can wait for those as for a spec.
    if (stored->remainder != deployment.remainder &&
        manifest::annotations_of(*stored) != manifest::annotations_of(deployment))
      ++deployment.generation;
    return Done{};
  }
  FieldErrors errors;
  errors.check_not_negative("spec.replicas", spec.replicas);
  errors.check_not_negative("spec.minReadySeconds", spec.min_ready_seconds);
  errors.check_not_negative("spec.revisionHistoryLimit", spec.history_limit);
  if (spec.progress_deadline_seconds <= spec.min_ready_seconds)
    errors.invalid("spec.progressDeadlineSeconds", spec.progress_deadline_seconds,
                   "must be greater than minReadySeconds");
  if (!spec.recreate)
    manifest::check_rolling_update("spec.strategy.rollingUpdate", spec.max_surge,
                                   spec.max_unavailable, errors);
  manifest::check_selector(
      spec.selector,
      stored != nullptr ? &stored->spec.as<KubernetesDeploymentSpec>().selector : nullptr,
      spec.pod_template, errors);
  return errors.status(deployment);
}

Status admit_deployment_status(Object& deployment, const Object& stored) {
  const auto& status = deployment.status.as<KubernetesDeploymentStatus>();
  FieldErrors errors;
  errors.check_not_negative("status.replicas", status.replicas);
  errors.check_not_negative("status.unavailableReplicas", status.unavailable);
  errors.check_not_negative("status.observedGeneration", status.observed_generation);
  manifest::check_part_of("status.updatedReplicas", status.updated, status.replicas, errors);
  manifest::check_part_of("status.readyReplicas", status.ready, status.replicas, errors);
  manifest::check_part_of("status.availableReplicas", status.available, status.ready, errors);
  if (status.collision_count < stored.status.as<KubernetesDeploymentStatus>().collision_count)
    errors.invalid("status.collisionCount", status.collision_count, "cannot be decremented");
  return errors.status(deployment);
}

}  // namespace

void add_deployment_rules(Kind& kind) {
  static const manifest::Codec codec{{"spec", "status"}, encode_deployment, decode_deployment};
  kind.codec = &codec;
  kind.admit = admit_deployment;
  kind.admit_status = admit_deployment_status;
  kind.scale = {.selector = "/spec/selector"};
}

}  // namespace stalemate::core
