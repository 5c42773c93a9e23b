#include "pods/manifests.hpp"
#include "pods/rules.hpp"

namespace stalemate::core {
namespace {

using manifest::Document;
using manifest::Json;

void encode_replica_set(const Object& set, Json& json) {
  const auto& spec = set.spec.as<ReplicaSetSpec>();
  json["spec"] = {{"replicas", spec.replicas},
                  {"selector", manifest::encode_selector(spec.selector)},
                  {"template", manifest::from_json_text(spec.pod_template.json)}};
  manifest::put_if_set(json["spec"], "minReadySeconds", spec.min_ready_seconds);

  const auto& status = set.status.as<ReplicaSetStatus>();
  Json& out = json["status"] = {{"replicas", status.replicas}};
  manifest::put_if_set(out, "observedGeneration", status.observed_generation);
  manifest::put_if_set(out, "fullyLabeledReplicas", status.fully_labelled);
  manifest::put_if_set(out, "readyReplicas", status.ready);
  manifest::put_if_set(out, "availableReplicas", status.available);
  manifest::put_conditions(out, status.conditions, "lastUpdateTime");
}

void decode_replica_set(Document& document, Object& set, const Object* /*stored*/) {
  FieldErrors errors;
  Document in = document.take_document("spec");
  ReplicaSetSpec spec{.replicas = in.take_int("replicas", 1),
                      .selector = decode_selector(in, errors),
                      .pod_template = decode_template(in.take_document("template"),
                                                      manifest::TemplateUse::service, errors),
                      .min_ready_seconds = in.take_int("minReadySeconds")};
  manifest::reject_if_any(errors, set);
  spec.unhashed_template = manifest::without_hash(spec.pod_template);
  set.spec = Payload(std::move(spec));

  Document status = document.take_document("status");
  set.status =
      Payload(ReplicaSetStatus{.observed_generation = status.take_long("observedGeneration"),
                               .replicas = status.take_int("replicas"),
                               .fully_labelled = status.take_int("fullyLabeledReplicas"),
                               .ready = status.take_int("readyReplicas"),
                               .available = status.take_int("availableReplicas"),
                               .conditions = take_conditions(status, "lastUpdateTime")});
}

Status admit_replica_set(Object& set, const Object* stored) {
  const auto& spec = set.spec.as<ReplicaSetSpec>();
  FieldErrors errors;
  errors.check_not_negative("spec.replicas", spec.replicas);
  errors.check_not_negative("spec.minReadySeconds", spec.min_ready_seconds);
  manifest::check_selector(
      spec.selector, stored != nullptr ? &stored->spec.as<ReplicaSetSpec>().selector : nullptr,
      spec.pod_template, errors);
  return errors.status(set);
}

Status admit_replica_set_status(Object& set, const Object& /*stored*/) {
  const auto& status = set.status.as<ReplicaSetStatus>();
  FieldErrors errors;
  errors.check_not_negative("status.replicas", status.replicas);
  errors.check_not_negative("status.observedGeneration", status.observed_generation);
  manifest::check_part_of("status.fullyLabeledReplicas", status.fully_labelled, status.replicas,
                          errors);
  manifest::check_part_of("status.readyReplicas", status.ready, status.replicas, errors);
  manifest::check_part_of("status.availableReplicas", status.available, status.ready, errors);
  return errors.status(set);
}

}  // namespace

void add_replica_set_rules(Kind& kind) {
  static const manifest::Codec codec{{"spec", "status"}, encode_replica_set, decode_replica_set};
  kind.codec = &codec;
  kind.admit = admit_replica_set;
  kind.admit_status = admit_replica_set_status;
  kind.scale = {.selector = "/spec/selector"};
}

}  // namespace stalemate::core
