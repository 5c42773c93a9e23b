// Pod templates, and what the core reads out of them.
#include "pods/json_fields.hpp"
#include "pods/manifests.hpp"

namespace stalemate::core::manifest {
namespace {

/// A DaemonSet's controller confines each pod to its node by an affinity for that name.
std::string node_asked_for(const Json& spec) {
  std::string node = text_field(spec, "nodeSelector", "kubernetes.io/hostname");
  const Json& terms = field(spec, "affinity", "nodeAffinity",
                            "requiredDuringSchedulingIgnoredDuringExecution", "nodeSelectorTerms");
  for (const Json& term : terms) {
    for (const Json& match : field(term, "matchFields")) {
      const Json& names = field(match, "values");
      if (text_field(match, "operator") == "In" && !names.empty() && names.front().is_string())
        node = names.front().get<std::string>();
    }
  }
  return node;
}

void check_use(const Json& spec, const std::string& path, TemplateUse use, FieldErrors& errors) {
  const std::string policy = text_field(spec, "restartPolicy");
  if (use == TemplateUse::batch && policy == "Always")
    errors.required(path + ".restartPolicy", R"(valid values: "OnFailure", "Never")");
  if (use != TemplateUse::service) return;
  if (policy != "Always") errors.check_choice(path + ".restartPolicy", policy, {"Always"});
  if (spec.contains("activeDeadlineSeconds"))
    errors.forbidden(path + ".activeDeadlineSeconds", "only a Job or a pod may have a deadline");
}

}  // namespace

void reject_if_any(const FieldErrors& errors, const Object& object) {
  if (const Status valid = errors.status(object); !valid) invalid(valid.error().message);
}

PodTemplate template_from(const Json& json) {
  const Json& spec = field(json, "spec");
  const Json& containers = field(spec, "containers");
  const std::string node = text_field(spec, "nodeName");
  std::vector<std::string> claims;
  for (const Json& volume : field(spec, "volumes")) {
    if (volume.contains("persistentVolumeClaim"))
      claims.push_back(text_field(volume, "persistentVolumeClaim", "claimName"));
  }
  return {.json = to_json_text(json),
          .labels = std::make_shared<const Labels>(
              Document(field(json, "metadata"), "metadata").take_map("labels")),
          .image = containers.empty() ? "" : text_field(containers.front(), "image"),
          .node = node.empty() ? node_asked_for(spec) : node,
          .bound = !node.empty(),
          .unschedulable = !field(spec, "schedulingGates").empty() ||
                           text_field(spec, "schedulerName") != "default-scheduler",
          .grace_seconds = number_field(spec, "terminationGracePeriodSeconds"),
          .claims = std::move(claims)};
}

PodTemplate decode_template(Document pod_template, TemplateUse use, FieldErrors& errors,
                            std::vector<std::string> claims) {
  Document metadata = pod_template.take_document("metadata");
  put_if_set(metadata.left(), "labels", metadata.take_map("labels"));
  put_if_set(metadata.left(), "annotations", metadata.take_map("annotations"));
  Document spec = pod_template.take_document("spec");
  default_template_spec(spec.left());
  check_pod_spec(spec.left(), pod_template.path_to("spec"), std::move(claims), errors);
  check_use(spec.left(), pod_template.path_to("spec"), use, errors);
  return template_from({{"metadata", metadata.left()}, {"spec", spec.left()}});
}

PodTemplate with_labels(const PodTemplate& pod_template, const Labels& added) {
  Json json = from_json_text(pod_template.json);
  for (const auto& [key, value] : added) json["metadata"]["labels"][key] = value;
  return template_from(json);
}

JsonText without_hash(const PodTemplate& pod_template) {
  if (!pod_template.labels || !pod_template.labels->contains(template_hash_label))
    return pod_template.json;
  Json json = from_json_text(pod_template.json);
  Json& metadata = json["metadata"];
  metadata["labels"].erase(template_hash_label);
  if (metadata["labels"].empty()) metadata.erase("labels");
  return to_json_text(json);
}

PodTemplate with_image(const PodTemplate& pod_template, const std::string& image) {
  // The keys are sorted, so the image is the first in most containers, and its text can be swapped.
  const auto opening = [](const std::string& name) {
    return R"("containers":[{"image":)" + to_json_string(name);
  };
  std::string text(pod_template.json.text());
  const std::string old = opening(pod_template.image);
  if (const std::size_t at = text.find(old); at != std::string::npos) {
    PodTemplate edited = pod_template;
    edited.json = JsonText(std::move(text.replace(at, old.size(), opening(image))));
    edited.image = image;
    return edited;
  }
  Json json = from_json_text(pod_template.json);
  json["spec"]["containers"][0]["image"] = image;
  return template_from(json);
}

}  // namespace stalemate::core::manifest
