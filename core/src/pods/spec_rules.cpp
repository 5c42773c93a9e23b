// What a pod's spec may hold, and how it may change.
#include <algorithm>
#include <set>

#include "pods/json_fields.hpp"
#include "pods/manifests.hpp"

namespace stalemate::core::manifest {
namespace {

void check_volume(const Json& volume, const std::string& path, FieldErrors& errors) {
  if (text_field(volume, "name").empty()) {
    errors.required(path + ".name");
  } else {
    errors.check_dns_label(path + ".name", field(volume, "name"));
  }
  if (volume.size() - volume.count("name") > 1)
    errors.forbidden(path, "may not specify more than 1 volume type");
  for (const auto& [source, key] :
       {std::pair{"configMap", "name"}, std::pair{"secret", "secretName"},
        std::pair{"hostPath", "path"}, std::pair{"persistentVolumeClaim", "claimName"}}) {
    if (volume.contains(source) && text_field(volume, source, key).empty())
      errors.required(path + "." + source + "." + key);
  }
}

void check_toleration(const Json& toleration, const std::string& path, FieldErrors& errors) {
  const bool exists = field(toleration, "operator") == "Exists";
  if (toleration.contains("key")) {
    errors.check_qualified_name(path + ".key", toleration["key"]);
  } else if (!exists) {
    errors.invalid(path + ".operator", field(toleration, "operator"),
                   "must be Exists when `key` is empty");
  }
  if (toleration.contains("operator"))
    errors.check_choice(path + ".operator", toleration["operator"], {"Equal", "Exists"});
  if (exists && toleration.contains("value"))
    errors.invalid(path + ".operator", toleration["value"],
                   "value must be empty when `operator` is 'Exists'");
  if (toleration.contains("effect"))
    errors.check_choice(path + ".effect", toleration["effect"],
                        {"NoExecute", "NoSchedule", "PreferNoSchedule"});
  if (toleration.contains("tolerationSeconds") && field(toleration, "effect") != "NoExecute")
    errors.invalid(path + ".effect", field(toleration, "effect"),
                   "must be 'NoExecute' when `tolerationSeconds` is set");
}

void check_containers(const Json& spec, const std::string& path,
                      const std::vector<std::string>& volumes, FieldErrors& errors) {
  if (field(spec, "containers").empty()) errors.required(path + ".containers");
  std::set<std::string> names;
  for (const std::string_view list : {"containers", "initContainers"}) {
    for_each_item(spec, path, list, [&](const Json& container, const std::string& at) {
      check_container(container, at, volumes, errors);
      if (!names.insert(text_field(container, "name")).second)
        errors.duplicate(at + ".name", field(container, "name"));
      if (list == "containers" || field(container, "restartPolicy") == "Always") return;
      for (const char* key : {"lifecycle", "livenessProbe", "readinessProbe", "startupProbe"}) {
        if (container.contains(key))
          errors.forbidden(at + "." + key,
                           "may not be set for init containers without restartPolicy=Always");
      }
    });
  }
  if (spec.contains("ephemeralContainers"))
    errors.forbidden(path + ".ephemeralContainers", "cannot be set on create");
}

/// Without what an update may change.
Json immutable_part(Json spec, bool gated) {
  for (const char* key : {"activeDeadlineSeconds", "schedulingGates", "tolerations"})
    spec.erase(key);
  for (const char* key : {"affinity", "nodeSelector"}) {
    if (gated) spec.erase(key);
  }
  for (const char* list : {"containers", "initContainers"})
    edit_objects(spec, list, [](Json& container) { container.erase("image"); });
  return spec;
}

/// The length of a toleration does not count.
bool has_all_of(Json list, Json parts) {
  for (Json* items : {&list, &parts}) {
    for (Json& item : *items) item.erase("tolerationSeconds");
  }
  return std::all_of(parts.begin(), parts.end(), [&](const Json& part) {
    return std::find(list.begin(), list.end(), part) != list.end();
  });
}

}  // namespace

void check_pod_spec(const Json& spec, const std::string& path, std::vector<std::string> claims,
                    FieldErrors& errors) {
  std::set<std::string> volumes;
  for_each_item(spec, path, "volumes", [&](const Json& volume, const std::string& at) {
    check_volume(volume, at, errors);
    if (!volumes.insert(text_field(volume, "name")).second)
      errors.duplicate(at + ".name", field(volume, "name"));
  });
  claims.insert(claims.end(), volumes.begin(), volumes.end());
  check_containers(spec, path, claims, errors);
  errors.check_choice(path + ".restartPolicy", field(spec, "restartPolicy"),
                      {"Always", "Never", "OnFailure"});
  errors.check_choice(path + ".dnsPolicy", field(spec, "dnsPolicy"),
                      {"ClusterFirst", "ClusterFirstWithHostNet", "Default", "None"});
  if (field(spec, "dnsPolicy") == "None" && field(spec, "dnsConfig", "nameservers").empty())
    errors.required(path + ".dnsConfig", "must provide a nameserver when `dnsPolicy` is None");
  errors.check_labels(path + ".nodeSelector", field(spec, "nodeSelector"));
  for (const char* key : {"nodeName", "priorityClassName", "serviceAccountName"}) {
    if (spec.contains(key)) errors.check_dns_subdomain(path + "." + key, spec[key]);
  }
  for (const char* key : {"hostname", "subdomain"}) {
    if (spec.contains(key)) errors.check_dns_label(path + "." + key, spec[key]);
  }
  if (number_field(spec, "activeDeadlineSeconds", 1) < 1)
    errors.invalid(path + ".activeDeadlineSeconds", spec["activeDeadlineSeconds"],
                   "must be greater than 0");
  if (spec.contains("nodeName") && spec.contains("schedulingGates"))
    errors.forbidden(path + ".nodeName",
                     "cannot be set until all schedulingGates have been cleared");
  for_each_item(spec, path, "tolerations", [&](const Json& toleration, const std::string& at) {
    check_toleration(toleration, at, errors);
  });
}

void check_pod_update(const Json& before, const Json& after, FieldErrors& errors) {
  const bool gated = before.contains("schedulingGates");
  if (field(before, "containers").size() != field(after, "containers").size()) {
    errors.forbidden("spec.containers", "pod updates may not add or remove containers");
  } else if (immutable_part(before, gated) != immutable_part(after, gated)) {
    errors.forbidden("spec",
                     "pod updates may not change fields other than the images, "
                     "`activeDeadlineSeconds`, `tolerations` and `schedulingGates`");
  }
  const Json& limit = field(before, "activeDeadlineSeconds");
  const Json& asked = field(after, "activeDeadlineSeconds");
  if (!limit.is_null() && (asked.is_null() || asked > limit))
    errors.invalid("spec.activeDeadlineSeconds", asked,
                   "must be less than or equal to previous value");
  if (!has_all_of(field(after, "tolerations"), field(before, "tolerations")))
    errors.forbidden("spec.tolerations",
                     "existing toleration can not be modified except its tolerationSeconds");
  if (!has_all_of(field(before, "schedulingGates"), field(after, "schedulingGates")))
    errors.forbidden("spec.schedulingGates", "only deletion is allowed");
}

}  // namespace stalemate::core::manifest
