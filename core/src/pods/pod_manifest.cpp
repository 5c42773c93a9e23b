// The core keeps a pod's spec as the template that it came from. So what a StatefulSet controller
// adds to each pod is taken off on the way in, and the defaults of pods are put on on the way out.
#include "pods/json_fields.hpp"
#include "pods/manifests.hpp"
#include "stalemate/records/statefulsets.hpp"

namespace stalemate::core::manifest {
namespace {

Json annotations_in(const Json& json) {
  return json.value(Json::json_pointer("/metadata/annotations"), Json::object());
}

Json claim_volume(const std::string& name, const Object& pod) {
  return {{"name", name}, {"persistentVolumeClaim", {{"claimName", name + "-" + pod.name()}}}};
}

/// Moves what a StatefulSet controller has added from `json` to `spec`.
void take_identity(const Object& pod, Json& json, PodSpec& spec) {
  Document document(std::move(json), "spec");
  spec.hostname = document.take_text("hostname");
  spec.subdomain = document.take_text("subdomain");
  Json others = Json::array();
  for (Json& volume : document.take("volumes")) {
    const std::string name = text_field(volume, "name");
    if (others.empty() && volume == claim_volume(name, pod)) {
      spec.claims.push_back(name);
    } else {
      others.push_back(std::move(volume));
    }
  }
  json = std::move(document.left());
  put_if_set(json, "volumes", std::move(others));
}

PodSpec new_pod_spec(const Object& pod, Json json, Json annotations) {
  PodSpec spec;
  if (pod.labels.contains(pod_name_label)) take_identity(pod, json, spec);
  Labels labels = pod.labels;
  std::erase_if(labels, [](const auto& label) {
    return label.first == revision_label || label.first == pod_name_label ||
           label.first == pod_index_label;
  });
  Json metadata = Json::object();
  put_if_set(metadata, "labels", labels);
  put_if_set(metadata, "annotations", std::move(annotations));
  spec.pod_template = template_from({{"metadata", std::move(metadata)}, {"spec", std::move(json)}});
  return spec;
}

Payload updated_pod_spec(const Object& stored, Json json) {
  default_pod_spec(json);
  const Json before = encode_pod_spec(stored);
  if (json == before) return stored.spec;
  FieldErrors errors;
  check_pod_update(before, json, errors);
  reject_if_any(errors, stored);
  const auto& was = stored.spec.as<PodSpec>();
  const std::string& bound_to = stored.status.as<PodStatus>().bound_to;
  if (text_field(json, "nodeName") == bound_to) json.erase("nodeName");
  Json source = from_json_text(was.pod_template.json);
  source["spec"] = std::move(json);
  FieldErrors faults;
  check_pod_spec(source["spec"], "spec", {}, faults);
  reject_if_any(faults, stored);
  return Payload(PodSpec{template_from(source), was.made_from()});
}

}  // namespace

Json encode_pod_spec(const Object& pod) {
  const auto& spec = pod.spec.as<PodSpec>();
  Json json = from_json_text(spec.pod_template.json).value("spec", Json::object());
  put_if_set(json, "hostname", spec.hostname);
  put_if_set(json, "subdomain", spec.subdomain);
  put_if_set(json, "nodeName", node_of(pod));
  Json volumes = Json::array();
  for (const std::string& claim : spec.claims) volumes.push_back(claim_volume(claim, pod));
  for (const Json& volume : field(json, "volumes")) {
    if (std::ranges::count(spec.claims, text_field(volume, "name")) == 0) volumes.push_back(volume);
  }
  put_if_set(json, "volumes", std::move(volumes));
  default_pod_spec(json);
  return json;
}

void encode_pod(const Object& pod, Json& json) {
  Json& metadata = json["metadata"];
  Json annotations = metadata.contains("annotations")
                         ? metadata["annotations"]
                         : annotations_in(from_json_text(pod.spec.as<PodSpec>().pod_template.json));
  metadata.erase("annotations");
  put_if_set(metadata, "annotations", std::move(annotations));
  json["spec"] = encode_pod_spec(pod);
  json["status"] = encode_pod_status(pod, json["spec"]);
}

void decode_pod(Document& document, Object& pod, const Object* stored) {
  Json spec = std::move(document.take_document("spec").left());
  default_template_spec(spec);
  FieldErrors errors;
  if (stored == nullptr) check_pod_spec(spec, "spec", {}, errors);
  reject_if_any(errors, pod);
  Document status = document.take_document("status");
  Json& remainder = document.left();
  const Json annotations = annotations_in(remainder);
  if (stored == nullptr) {
    pod.spec = Payload(new_pod_spec(pod, std::move(spec), annotations));
  } else {
    pod.spec = updated_pod_spec(*stored, std::move(spec));
    pod.status = Payload(decode_pod_status(std::move(status), *stored));
  }
  // Labels and annotations may be edited, and the pod is still of the same template.
  remainder["metadata"]["annotations"] = annotations;
  if (annotations == annotations_in(from_json_text(pod.spec.as<PodSpec>().pod_template.json)))
    remainder["metadata"].erase("annotations");
}

}  // namespace stalemate::core::manifest
