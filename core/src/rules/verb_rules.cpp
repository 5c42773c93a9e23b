// Upstream publishes none of this. The differential test checks it against a real server.
#include <algorithm>
#include <initializer_list>

#include "rules/rules.hpp"

namespace stalemate::core {

void add_verb_rules(Kind& kind) {
  const auto is_among = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::count(names, kind.manifest_kind()) > 0;
  };
  kind.put_creates =
      kind.group == "rbac.authorization.k8s.io" ||
      is_among({"Endpoints", "Event", "Lease", "LimitRange", "RuntimeClass", "Service"});
  kind.put_needs_version =
      kind.group == "admissionregistration.k8s.io" ||
      is_among({"APIService", "CSIDriver", "CSINode", "CSIStorageCapacity", "Lease",
                "PodDisruptionBudget", "RuntimeClass", "VolumeAttachment"});
  kind.delete_returns_object =
      kind.group == "resource.k8s.io" ||
      is_among({"CSIDriver", "CSINode", "Namespace", "PersistentVolume", "PersistentVolumeClaim",
                "Pod", "PodTemplate", "ResourceQuota", "Service", "ServiceAccount", "StorageClass",
                "VolumeAttachment", "VolumeAttributesClass"});
  kind.orphans_by_default = is_among({"Job", "ReplicationController"});
}

}  // namespace stalemate::core
