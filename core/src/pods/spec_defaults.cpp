#include "pods/json_fields.hpp"
#include "pods/manifests.hpp"

namespace stalemate::core::manifest {
namespace {

const char* pull_policy_of(std::string_view image) {
  const bool has_digest = image.find('@') != std::string_view::npos;
  const std::string_view name = image.substr(0, image.find('@'));
  const std::string_view last = name.substr(name.rfind('/') + 1);
  const bool latest =
      last.find(':') == std::string_view::npos ? !has_digest : last.ends_with(":latest");
  return latest && !image.empty() ? "Always" : "IfNotPresent";
}

void default_objects(Json& json, std::string_view key, const Json& defaults) {
  edit_objects(json, key, [&](Json& object) { set_defaults(object, defaults); });
}

void default_handler(Json& handler) {
  default_objects(handler, "httpGet", {{"path", "/"}, {"scheme", "HTTP"}});
  default_objects(handler, "grpc", {{"service", ""}});
}

void default_probe(Json& probe) {
  default_handler(probe);
  for (const auto& [key, value] :
       {std::pair{"timeoutSeconds", 1}, std::pair{"periodSeconds", 10},
        std::pair{"successThreshold", 1}, std::pair{"failureThreshold", 3}}) {
    if (probe[key].is_null() || probe[key] == 0) probe[key] = value;
  }
}

void default_field_reference(Json& source) {
  default_objects(source, "fieldRef", {{"apiVersion", "v1"}});
  default_objects(source, "resourceFieldRef", {{"divisor", "0"}});
}

void default_container(Json& container) {
  set_defaults(container, {{"imagePullPolicy", pull_policy_of(text_field(container, "image"))},
                           {"resources", Json::object()},
                           {"terminationMessagePath", "/dev/termination-log"},
                           {"terminationMessagePolicy", "File"}});
  default_objects(container, "ports", {{"protocol", "TCP"}});
  edit_objects(container, "env",
               [](Json& entry) { edit_objects(entry, "valueFrom", default_field_reference); });
  for (const char* probe : {"livenessProbe", "readinessProbe", "startupProbe"})
    edit_objects(container, probe, default_probe);
  edit_objects(container, "lifecycle", [](Json& hooks) {
    for (const char* hook : {"postStart", "preStop"}) edit_objects(hooks, hook, default_handler);
  });
}

void default_downward_api(Json& parent) {
  edit_objects(parent, "downwardAPI",
               [](Json& source) { edit_objects(source, "items", default_field_reference); });
}

void default_volume(Json& volume) {
  if (volume.size() == volume.count("name")) volume["emptyDir"] = Json::object();
  for (const char* source : {"configMap", "secret", "downwardAPI", "projected"})
    default_objects(volume, source, {{"defaultMode", 0644}});
  default_objects(volume, "hostPath", {{"type", ""}});
  default_objects(volume, "iscsi", {{"iscsiInterface", "default"}});
  default_objects(volume, "rbd",
                  {{"pool", "rbd"}, {"user", "admin"}, {"keyring", "/etc/ceph/keyring"}});
  default_downward_api(volume);
  edit_objects(volume, "projected", [](Json& projected) {
    edit_objects(projected, "sources", [](Json& source) {
      default_downward_api(source);
      default_objects(source, "serviceAccountToken", {{"expirationSeconds", 3600}});
    });
  });
  edit_objects(volume, "ephemeral", [](Json& source) {
    edit_objects(source, "volumeClaimTemplate", [](Json& claim) {
      set_defaults(claim, {{"metadata", Json::object()}});
      default_objects(claim, "spec", {{"volumeMode", "Filesystem"}});
    });
  });
}

void tolerate_by_default(Json& tolerations, const char* taint) {
  if (!tolerations.is_array()) tolerations = Json::array();
  for (const Json& toleration : tolerations) {
    const std::string key = text_field(toleration, "key");
    const std::string effect = text_field(toleration, "effect");
    if ((key.empty() || key == taint) && (effect.empty() || effect == "NoExecute")) return;
  }
  tolerations.push_back({{"key", taint},
                         {"operator", "Exists"},
                         {"effect", "NoExecute"},
                         {"tolerationSeconds", 300}});
}

}  // namespace

void default_template_spec(Json& spec) {
  drop_nulls(spec);
  set_defaults(spec, {{"dnsPolicy", "ClusterFirst"},
                      {"restartPolicy", "Always"},
                      {"schedulerName", "default-scheduler"},
                      {"securityContext", Json::object()},
                      {"terminationGracePeriodSeconds", 30}});
  // The second is an older name of the first.
  std::string account = text_field(spec, "serviceAccountName");
  if (account.empty()) account = text_field(spec, "serviceAccount");
  for (const char* key : {"serviceAccountName", "serviceAccount"}) put_if_set(spec, key, account);
  for (const char* list : {"containers", "initContainers"})
    edit_objects(spec, list, default_container);
  edit_objects(spec, "volumes", default_volume);
}

void default_pod_spec(Json& spec) {
  set_defaults(spec, {{"enableServiceLinks", true},
                      {"preemptionPolicy", "PreemptLowerPriority"},
                      {"priority", 0}});
  if (number_field(spec, "terminationGracePeriodSeconds") < 0)
    spec["terminationGracePeriodSeconds"] = 1;
  tolerate_by_default(spec["tolerations"], "node.kubernetes.io/not-ready");
  tolerate_by_default(spec["tolerations"], "node.kubernetes.io/unreachable");
  const bool host_network = field(spec, "hostNetwork") == true;
  for (const char* list : {"containers", "initContainers"}) {
    edit_objects(spec, list, [&](Json& container) {
      if (const Json limits = field(container, "resources", "limits");
          limits.is_object() && !limits.empty()) {
        Json& requests = container["resources"]["requests"];
        if (requests.is_null() || requests.is_object()) fill_in(requests, limits);
      }
      edit_objects(container, "ports", [&](Json& port) {
        if (host_network && number_field(port, "hostPort") == 0)
          port["hostPort"] = number_field(port, "containerPort");
      });
    });
  }
}

}  // namespace stalemate::core::manifest
