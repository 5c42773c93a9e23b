#include <algorithm>

#include "stalemate/core/manifests/schema_node.hpp"
#include "stalemate/core/objects/built_in_kinds.hpp"
#include "stalemate/core/statefulsets/kinds.hpp"
#include "statefulsets/manifests.hpp"

namespace stalemate::core::manifest {
namespace {

Json encode_claim_template(const ClaimTemplate& claim) {
  Json metadata = from_json_text(claim.metadata);
  metadata["name"] = claim.name;
  put_if_set(metadata, "labels", claim.labels);
  return {{"apiVersion", "v1"},
          {"kind", claim_kind},
          {"metadata", std::move(metadata)},
          {"spec", from_json_text(claim.spec)},
          {"status", {{"phase", "Pending"}}}};
}

ClaimTemplate decode_claim_template(Document in, FieldErrors& errors) {
  Document metadata = in.take_document("metadata");
  Document spec = in.take_document("spec");
  admit_claim_spec(spec.left(), in.path_to("spec"), errors);
  ClaimTemplate claim{metadata.take_text("name"), metadata.take_map("labels"),
                      to_json_text(metadata.left()), to_json_text(spec.left())};
  // It names a volume of each pod.
  errors.check_dns_label(metadata.path_to("name"), claim.name);
  errors.check_labels(metadata.path_to("labels"), claim.labels);
  return claim;
}

Json encode_set_spec(const StatefulSetSpec& spec) {
  const auto policy = [](bool deletes) { return deletes ? "Delete" : "Retain"; };
  Json json = from_json_text(spec.remainder);
  fill_in(json, {{"replicas", spec.replicas},
                 {"selector", encode_selector(spec.selector)},
                 {"template", from_json_text(spec.pod_template.json)},
                 {"serviceName", spec.service_name},
                 {"podManagementPolicy", spec.parallel ? "Parallel" : "OrderedReady"},
                 {"updateStrategy", {{"type", to_text(spec.strategy)}}},
                 {"revisionHistoryLimit", spec.history_limit},
                 {"persistentVolumeClaimRetentionPolicy",
                  {{"whenDeleted", policy(spec.delete_claims_with_set)},
                   {"whenScaled", policy(spec.delete_claims_when_scaled)}}}});
  if (spec.strategy == UpdateStrategy::rolling_update) {
    json["updateStrategy"]["rollingUpdate"] = {{"partition", spec.partition}};
  }
  put_if_set(json, "minReadySeconds", spec.min_ready_seconds);
  if (spec.first_ordinal != 0) json["ordinals"]["start"] = spec.first_ordinal;
  for (const ClaimTemplate& claim : spec.claims)
    json["volumeClaimTemplates"].push_back(encode_claim_template(claim));
  return json;
}

StatefulSetSpec decode_set_spec(Document in, FieldErrors& errors) {
  StatefulSetSpec spec;
  spec.replicas = in.take_int("replicas", spec.replicas);
  spec.selector = decode_selector(in, errors);
  std::vector<std::string> volumes;
  for (Document& claim : in.take_documents("volumeClaimTemplates")) {
    spec.claims.push_back(decode_claim_template(std::move(claim), errors));
    if (std::ranges::count(volumes, spec.claims.back().name) > 0)
      errors.duplicate("spec.volumeClaimTemplates", spec.claims.back().name);
    volumes.push_back(spec.claims.back().name);
  }
  spec.pod_template = decode_template(in.take_document("template"), TemplateUse::service, errors,
                                      std::move(volumes));
  spec.service_name = in.take_text("serviceName");
  if (!spec.service_name.empty()) errors.check_dns_label("spec.serviceName", spec.service_name);
  spec.parallel = in.take_choice("podManagementPolicy", {"OrderedReady", "Parallel"}) == 1;
  spec.history_limit = take_count(in, "revisionHistoryLimit", spec.history_limit);
  spec.min_ready_seconds = in.take_int("minReadySeconds");
  spec.first_ordinal = in.take_document("ordinals").take_int("start");

  Document strategy = in.take_document("updateStrategy");
  spec.strategy =
      static_cast<UpdateStrategy>(strategy.take_choice("type", {"RollingUpdate", "OnDelete"}));
  if (spec.strategy == UpdateStrategy::on_delete && strategy.has("rollingUpdate"))
    errors.invalid("spec.updateStrategy.rollingUpdate", strategy.left()["rollingUpdate"],
                   "only allowed for updateStrategy 'RollingUpdate'");
  // Kubernetes 1.34 drops `maxUnavailable` too, unless a feature gate is on.
  spec.partition = strategy.take_document("rollingUpdate").take_int("partition");

  Document retention = in.take_document("persistentVolumeClaimRetentionPolicy");
  spec.delete_claims_with_set = retention.take_choice("whenDeleted", {"Retain", "Delete"}) == 1;
  spec.delete_claims_when_scaled = retention.take_choice("whenScaled", {"Retain", "Delete"}) == 1;
  spec.remainder = to_json_text(in.left());
  return spec;
}

Json encode_set_status(const StatefulSetStatus& status) {
  Json json = from_json_text(status.remainder);
  fill_in(json, {{"replicas", status.replicas}, {"availableReplicas", status.available}});
  put_if_set(json, "observedGeneration", status.observed_generation);
  put_if_set(json, "readyReplicas", status.ready);
  put_if_set(json, "currentReplicas", status.current);
  put_if_set(json, "updatedReplicas", status.updated);
  put_if_set(json, "currentRevision", status.current_revision);
  put_if_set(json, "updateRevision", status.update_revision);
  if (status.observed_generation != 0 || status.collision_count != 0)
    json["collisionCount"] = status.collision_count;
  return json;
}

StatefulSetStatus decode_set_status(Document in) {
  StatefulSetStatus status{.observed_generation = in.take_long("observedGeneration"),
                           .replicas = in.take_int("replicas"),
                           .ready = in.take_int("readyReplicas"),
                           .current = in.take_int("currentReplicas"),
                           .updated = in.take_int("updatedReplicas"),
                           .current_revision = in.take_text("currentRevision"),
                           .update_revision = in.take_text("updateRevision"),
                           .collision_count = in.take_int("collisionCount"),
                           .available = in.take_int("availableReplicas")};
  status.remainder = to_json_text(in.left());
  return status;
}

/// Data that is not a set's patch gives a template that equals no set's.
PodTemplate template_in_data(const Json& data) {
  try {
    // No schema has seen this JSON, because a revision's data may be anything.
    Json json = member_at(data, "spec.template");
    normalise(json, *built_in_schema("v1", "PodTemplate").root()->property("template"));
    FieldErrors ignored;
    if (!member_at(json, "spec.containers").empty())
      return decode_template({std::move(json), "data"}, TemplateUse::pod, ignored);
  } catch (const Rejection&) {  // NOLINT(bugprone-empty-catch): it is no template then.
  }
  return {.json = to_json_text({{"data", data}}), .image = "(none)"};
}

}  // namespace

void encode_set(const Object& set, Json& json) {
  json["spec"] = encode_set_spec(set.spec.as<StatefulSetSpec>());
  json["status"] = encode_set_status(set.status.as<StatefulSetStatus>());
}

void decode_set(Document& document, Object& set, const Object* /*stored*/) {
  FieldErrors errors;
  set.spec = Payload(decode_set_spec(document.take_document("spec"), errors));
  reject_if_any(errors, set);
  set.status = Payload(decode_set_status(document.take_document("status")));
}

std::string data_text_of(const Object& revision) {
  const auto& spec = revision.spec.as<RevisionSpec>();
  return spec.sent.text().empty() ? revision_data(spec.data) : std::string(spec.sent.text());
}

void encode_revision(const Object& revision, Json& json) {
  json["revision"] = revision.spec.as<RevisionSpec>().number;
}

void decode_revision(Document& document, Object& revision, const Object* /*stored*/) {
  std::string text = document.take_text("data");
  RevisionSpec spec{template_in_data(Json::parse(text)), document.take_long("revision")};
  if (text != revision_data(spec.data)) spec.sent = JsonText(std::move(text));
  revision.spec = Payload(std::move(spec));
}

}  // namespace stalemate::core::manifest
