// The defaults of the kinds that have no other rules here. Upstream's data has few of them.
#include <map>

#include "kinds/basic_kinds.hpp"
#include "stalemate/core/manifests/document.hpp"

namespace stalemate::core {
namespace {

using manifest::Json;

/// A list of one object in `defaults` stands for each item of the list that `json` may have.
void fill_in_deeply(Json& json, const Json& defaults) {
  for (const auto& [key, value] : defaults.items()) {
    if (value.is_array() && value[0].is_object()) {
      if (!json.contains(key)) continue;
      for (Json& item : json[key]) fill_in_deeply(item, value[0]);
    } else if (value.is_object()) {
      fill_in_deeply(*json.emplace(key, Json::object()).first, value);
    } else {
      json.emplace(key, value);
    }
  }
}

}  // namespace

void add_plain_defaults(Kind& kind) {
  static const std::map<std::string_view, std::string_view> all{
      {"CSIDriver", R"({"spec": {"attachRequired": true, "fsGroupPolicy": "ReadWriteOnceWithFSType",
          "podInfoOnMount": false, "requiresRepublish": false, "seLinuxMount": false,
          "storageCapacity": false, "volumeLifecycleModes": ["Persistent"]}})"},
      {"MutatingWebhookConfiguration", R"({"webhooks": [{"failurePolicy": "Fail",
          "matchPolicy": "Equivalent", "namespaceSelector": {}, "objectSelector": {},
          "reinvocationPolicy": "Never", "timeoutSeconds": 10, "rules": [{"scope": "*"}]}]})"},
      {"NetworkPolicy", R"({"spec": {"ingress": [{"ports": [{"protocol": "TCP"}]}],
          "egress": [{"ports": [{"protocol": "TCP"}]}]}})"},
      {"PersistentVolume", R"({"spec": {"persistentVolumeReclaimPolicy": "Retain",
          "volumeMode": "Filesystem"}})"},
      {"PriorityClass", R"({"preemptionPolicy": "PreemptLowerPriority"})"},
      {"StorageClass", R"({"reclaimPolicy": "Delete", "volumeBindingMode": "Immediate"})"},
      {"ValidatingWebhookConfiguration", R"({"webhooks": [{"failurePolicy": "Fail",
          "matchPolicy": "Equivalent", "namespaceSelector": {}, "objectSelector": {},
          "timeoutSeconds": 10, "rules": [{"scope": "*"}]}]})"}};
  const auto found = all.find(kind.name);
  if (found == all.end() || kind.admit != nullptr) return;
  kind.admit = [defaults = found->second](Object& object, const Object* /*stored*/) -> Status {
    Json json = manifest::from_json_text(object.spec.as<JsonText>());
    fill_in_deeply(json, Json::parse(defaults));
    if (object.key.kind == "NetworkPolicy") {
      Json& spec = json["spec"];
      spec.emplace("policyTypes", spec.contains("egress") ? Json::array({"Ingress", "Egress"})
                                                          : Json::array({"Ingress"}));
    }
    object.spec = Payload(manifest::to_json_text(json));
    return Done{};
  };
}

}  // namespace stalemate::core
