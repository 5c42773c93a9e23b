#include <algorithm>
#include <set>

#include "pods/json_fields.hpp"
#include "pods/manifests.hpp"
#include "pods/rules.hpp"
#include "stalemate/core/pods/kinds.hpp"

namespace stalemate::core {
namespace {

using manifest::Json;

void check_taints(const Json& spec, FieldErrors& errors) {
  std::set<std::pair<std::string, std::string>> seen;
  manifest::for_each_item(spec, "metadata", "taints",
                          [&](const Json& taint, const std::string& at) {
                            errors.check_qualified_name(at + ".key", member_of(taint, "key"));
                            const std::string effect = manifest::text_field(taint, "effect");
                            if (effect.empty()) {
                              errors.required(at + ".effect");
                            } else {
                              errors.check_choice(at + ".effect", effect,
                                                  {"NoExecute", "NoSchedule", "PreferNoSchedule"});
                            }
                            if (!seen.emplace(manifest::text_field(taint, "key"), effect).second)
                              errors.duplicate(at, taint);
                          });
}

Status default_node_status(Object& node) {
  Json status = manifest::from_json_text(node.status.as<JsonText>());
  if (status.contains("capacity") && !status.contains("allocatable")) {
    status["allocatable"] = status["capacity"];
    node.status = Payload(manifest::to_json_text(status));
  }
  return Done{};
}

Status admit_node(Object& node, const Object* stored) {
  if (stored != nullptr && stored->spec == node.spec) return Done{};
  Json spec = manifest::spec_json(node);
  // The single range is the older field, and it wins where the two disagree.
  if (const Json first = member_of(spec, "podCIDRs").empty() ? Json() : spec["podCIDRs"][0];
      !spec.contains("podCIDR")) {
    if (!first.is_null()) spec["podCIDR"] = first;
  } else if (first != spec["podCIDR"]) {
    spec["podCIDRs"] = Json::array({spec["podCIDR"]});
  }
  FieldErrors errors;
  check_taints(spec, errors);
  if (stored == nullptr) {
    const Json not_ready{{"key", "node.kubernetes.io/not-ready"}, {"effect", "NoSchedule"}};
    Json& taints = spec["taints"];
    if (std::find(taints.begin(), taints.end(), not_ready) == taints.end())
      taints.push_back(not_ready);
  } else {
    const Json before = manifest::spec_json(*stored);
    for (const char* key : {"podCIDRs", "providerID"}) {
      if (before.contains(key) && before[key] != member_of(spec, key))
        errors.forbidden(std::string("spec.") + key,
                         "node updates may not change it, except from empty to valid");
    }
  }
  node.spec = manifest::spec_payload(std::move(spec));
  return errors.empty() ? default_node_status(node) : errors.status(node);
}

Object ready_node() {
  const std::string name(default_node);
  const Json room{{"cpu", "1k"}, {"memory", "4Ti"}, {"ephemeral-storage", "100Ti"}, {"pods", "1M"}};
  Json status{
      {"capacity", room},
      {"allocatable", room},
      {"addresses",
       {{{"type", "InternalIP"}, {"address", manifest::node_address}},
        {{"type", "Hostname"}, {"address", name}}}},
      {"daemonEndpoints", {{"kubeletEndpoint", {{"Port", 0}}}}},
      {"nodeInfo",
       {{"architecture", "amd64"}, {"operatingSystem", "linux"}, {"kubeletVersion", "v1.34.3"}}}};
  for (const char* key : {"machineID", "systemUUID", "bootID", "kernelVersion", "osImage",
                          "containerRuntimeVersion", "kubeProxyVersion"})
    status["nodeInfo"][key] = "";
  status["conditions"].push_back(
      {{"type", "Ready"}, {"status", "True"}, {"reason", "KubeletReady"}});
  return {.key = {kubernetes_node_kind, {"", name}},
          .labels = {{"kubernetes.io/arch", "amd64"},
                     {"kubernetes.io/hostname", name},
                     {"kubernetes.io/os", "linux"}},
          .spec = manifest::spec_payload(Json::object()),
          .status = Payload(manifest::to_json_text(status))};
}

}  // namespace

void add_node_rules(Kind& kind) {
  kind.admit = admit_node;
  kind.admit_status = [](Object& node, const Object& /*stored*/) {
    return default_node_status(node);
  };
  kind.keeps_status_on_create = true;
  kind.selectable_fields = {"spec.unschedulable"};
}

Object make_default_node() {
  static const Object node = ready_node();
  return node;
}

}  // namespace stalemate::core
