#include "stalemate/core/statefulsets/kinds.hpp"
#include "statefulsets/manifests.hpp"

namespace stalemate::core::manifest {
namespace {

Json default_retention() {
  return {{"whenDeleted", "Retain"}, {"whenScaled", "Retain"}};
}

Json encode_set_spec(const StatefulSetSpec& spec) {
  Json json = from_json_text(spec.remainder);
  fill_in(json, {{"replicas", spec.replicas},
                 {"selector", {{"matchLabels", spec.selector}}},
                 {"template", from_json_text(spec.pod_template.json)},
                 {"serviceName", spec.service_name},
                 {"podManagementPolicy", spec.parallel ? "Parallel" : "OrderedReady"},
                 {"updateStrategy", {{"type", to_text(spec.strategy)}}},
                 {"revisionHistoryLimit", spec.history_limit},
                 {"persistentVolumeClaimRetentionPolicy", default_retention()}});
  if (spec.strategy == UpdateStrategy::rolling_update) {
    json["updateStrategy"]["rollingUpdate"] = {{"partition", spec.partition}};
  }
  return json;
}

StatefulSetSpec decode_set_spec(Document in) {
  StatefulSetSpec spec;
  spec.replicas = in.take_int("replicas", spec.replicas);
  Document selector = in.take_document("selector");
  selector.refuse_if_set("matchExpressions");
  spec.selector = selector.take_map("matchLabels");
  spec.pod_template = decode_template(in.take_document("template"));
  spec.service_name = in.take_text("serviceName");
  spec.parallel = in.take_choice("podManagementPolicy", {"OrderedReady", "Parallel"}) == 1;
  spec.history_limit = in.take_int("revisionHistoryLimit", spec.history_limit);

  Document strategy = in.take_document("updateStrategy");
  spec.strategy =
      static_cast<UpdateStrategy>(strategy.take_choice("type", {"RollingUpdate", "OnDelete"}));
  if (spec.strategy == UpdateStrategy::on_delete && strategy.has("rollingUpdate")) {
    invalid("spec.updateStrategy.rollingUpdate: only allowed for the type RollingUpdate");
  }
  Document rolling = strategy.take_document("rollingUpdate");
  spec.partition = rolling.take_int("partition");
  rolling.refuse_if_set("maxUnavailable");

  in.refuse_if_set("volumeClaimTemplates");
  in.refuse_if_set("minReadySeconds");
  in.take_document("ordinals").refuse_if_set("start");
  Json retention = in.take_document("persistentVolumeClaimRetentionPolicy").left();
  fill_in(retention, default_retention());
  if (retention != default_retention())
    in.left()["persistentVolumeClaimRetentionPolicy"] = retention;
  spec.remainder = to_json_text(in.left());
  return spec;
}

Json encode_set_status(const StatefulSetStatus& status) {
  Json json = from_json_text(status.remainder);
  fill_in(json, {{"replicas", status.replicas}, {"availableReplicas", status.ready}});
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
                           .collision_count = in.take_int("collisionCount")};
  const int available = in.take_int("availableReplicas", status.ready);
  if (available != status.ready) in.left()["availableReplicas"] = available;
  status.remainder = to_json_text(in.left());
  return status;
}

/// Data that is not a set's patch gives a template that equals no set's.
PodTemplate template_in_data(const Json& data) {
  try {
    return decode_template(Document(data, "data").take_document("spec").take_document("template"));
  } catch (const Rejection&) {
    return {.json = to_json_text({{"data", data}}), .image = "(none)"};
  }
}

}  // namespace

void encode_set(const Object& set, Json& json) {
  json["spec"] = encode_set_spec(set.spec.as<StatefulSetSpec>());
  json["status"] = encode_set_status(set.status.as<StatefulSetStatus>());
}

void decode_set(Document& document, Object& set, const Object* /*stored*/) {
  set.spec = Payload(decode_set_spec(document.take_document("spec")));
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
