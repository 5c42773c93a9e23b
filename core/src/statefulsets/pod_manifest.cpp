// The core keeps a pod's spec as the template that it came from. So what a StatefulSet controller
// adds to each pod is taken off on the way in, and kept beside the template.
#include <array>

#include "stalemate/core/manifests/syntax.hpp"
#include "statefulsets/manifests.hpp"

namespace stalemate::core::manifest {
namespace {

constexpr std::array identity_fields{"hostname", "subdomain"};
constexpr auto identity_labels = std::to_array<std::string_view>(
    {revision_label, "statefulset.kubernetes.io/pod-name", "apps.kubernetes.io/pod-index"});

bool is_pinned(std::string_view image) {
  const std::string_view last = image.substr(image.rfind('/') + 1);
  return last.find(':') != std::string_view::npos && !last.ends_with(":latest");
}

Json decode_containers(Document& spec, const char* key) {
  Json containers = Json::array();
  for (Document& container : spec.take_documents(key)) {
    const std::string name = container.take_text("name");
    const std::string image = container.take_text("image");
    if (name.empty()) invalid(container.path_to("name") + ": Required value");
    Json ports = Json::array();
    for (Document& port : container.take_documents("ports")) {
      fill_in(port.left(), {{"protocol", "TCP"}});
      ports.push_back(port.left());
    }
    Json& json = container.left();
    json["name"] = name;
    put_if_set(json, "image", image);
    put_if_set(json, "ports", std::move(ports));
    fill_in(json,
            {{"imagePullPolicy", is_pinned(image) || image.empty() ? "IfNotPresent" : "Always"},
             {"resources", Json::object()},
             {"terminationMessagePath", "/dev/termination-log"},
             {"terminationMessagePolicy", "File"}});
    containers.push_back(std::move(json));
  }
  return containers;
}

Json decode_pod_spec(Document spec) {
  Json containers = decode_containers(spec, "containers");
  if (containers.empty()) invalid(spec.path_to("containers") + ": Required value");
  put_if_set(spec.left(), "initContainers", decode_containers(spec, "initContainers"));
  fill_in(spec.left(), {{"containers", std::move(containers)},
                        {"dnsPolicy", "ClusterFirst"},
                        {"restartPolicy", "Always"},
                        {"schedulerName", "default-scheduler"},
                        {"securityContext", Json::object()},
                        {"terminationGracePeriodSeconds", 30}});
  drop_nulls(spec.left());
  return spec.left();
}

/// Without the fields that a real server lets an update change.
Json immutable_part(Json spec) {
  for (const char* field : {"activeDeadlineSeconds", "schedulingGates",
                            "terminationGracePeriodSeconds", "tolerations"}) {
    spec.erase(field);
  }
  for (const char* list : {"containers", "initContainers"}) {
    for (Json& container : spec[list]) container.erase("image");
  }
  return spec;
}

Json annotations_in(const Json& json) {
  return json.value(Json::json_pointer("/metadata/annotations"), Json::object());
}

Json plain_pod_status(const Object& pod, bool ready) {
  if (!ready) return {{"phase", "Pending"}};
  return {
      {"phase", "Running"},
      {"conditions",
       {{{"type", "Ready"}, {"status", "True"}, {"lastTransitionTime", time_text(pod.created)}}}}};
}

PodStatus decode_pod_status(Document document, const Object* stored) {
  fill_in(document.left(), {{"phase", "Pending"}});
  drop_nulls(document.left());
  const Json sent = document.left();
  PodStatus status;
  const bool running = document.take_text("phase") == "Running";
  for (Document& condition : document.take_documents("conditions")) {
    if (condition.take_text("type") == "Ready")
      status.ready = running && condition.take_text("status") == "True";
  }
  if (stored != nullptr && sent != plain_pod_status(*stored, status.ready))
    status.remainder = to_json_text(sent);
  return status;
}

}  // namespace

PodTemplate decode_template(Document pod_template) {
  Document metadata = pod_template.take_document("metadata");
  Labels labels = metadata.take_map("labels");
  put_if_set(metadata.left(), "labels", labels);
  put_if_set(metadata.left(), "annotations", metadata.take_map("annotations"));
  const Json spec = decode_pod_spec(pod_template.take_document("spec"));
  return {to_json_text({{"metadata", metadata.left()}, {"spec", spec}}),
          std::make_shared<const Labels>(std::move(labels)),
          spec["containers"][0].value("image", "")};
}

void encode_pod(const Object& pod, Json& json) {
  Json source = from_json_text(pod.spec.as<PodSpec>().pod_template.json);
  fill_in(json["spec"], source["spec"]);
  Json& metadata = json["metadata"];
  Json annotations = metadata.value("annotations", annotations_in(source));
  metadata.erase("annotations");
  put_if_set(metadata, "annotations", std::move(annotations));

  const auto& status = pod.status.as<PodStatus>();
  json["status"] = status.remainder.text().empty() ? plain_pod_status(pod, status.ready)
                                                   : from_json_text(status.remainder);
}

void decode_pod(Document& document, Object& pod, const Object* stored) {
  Json spec = decode_pod_spec(document.take_document("spec"));
  pod.status = Payload(decode_pod_status(document.take_document("status"), stored));

  Json& remainder = document.left();
  Json source =
      from_json_text(stored != nullptr ? stored->spec.as<PodSpec>().pod_template.json : JsonText());
  for (const char* field : identity_fields) {
    if (!spec.contains(field) || source["spec"].contains(field)) continue;
    remainder["spec"][field] = spec[field];
    spec.erase(field);
  }

  const Json annotations = annotations_in(remainder);
  if (stored != nullptr && spec == source["spec"]) {
    // Labels and annotations may be edited, and the pod is still of the same template.
    pod.spec = stored->spec;
  } else if (stored != nullptr && source["spec"].is_object() &&
             immutable_part(spec) == immutable_part(source["spec"])) {
    not_modelled("changing the spec of a pod");
  } else {
    Labels labels = pod.labels;
    std::erase_if(labels, [](const auto& label) {
      return std::ranges::count(identity_labels, label.first) > 0;
    });
    source = {{"metadata", {{"labels", labels}, {"annotations", annotations}}}, {"spec", spec}};
    pod.spec = Payload(PodSpec{decode_template({source, ""})});
  }
  remainder["metadata"]["annotations"] = annotations;
  if (annotations == annotations_in(source)) remainder["metadata"].erase("annotations");
}

}  // namespace stalemate::core::manifest
