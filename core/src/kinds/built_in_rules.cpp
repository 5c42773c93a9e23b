#include "kinds/built_in_rules.hpp"

#include <map>

#include "definitions/definition.hpp"
#include "pods/rules.hpp"
#include "rules/rules.hpp"
#include "stalemate/core/objects/kind_registry.hpp"

namespace stalemate::core {

void add_built_in_rules(Kind& kind) {
  static const std::map<std::string_view, void (*)(Kind&)> rules{
      {definition_kind, add_definition_rules},
      {"ClusterRole", add_role_rules},
      {"ClusterRoleBinding", add_role_binding_rules},
      {"ControllerRevision", add_revision_rules},
      {"CronJob", add_cron_job_rules},
      {"DaemonSet", add_daemon_set_rules},
      {"Deployment", add_deployment_rules},
      {"EndpointSlice", add_endpoint_slice_rules},
      {"Endpoints", add_endpoints_rules},
      {"Event", add_event_rules},
      {"Event.events.k8s.io", add_event_view_rules},
      {"Job", add_job_rules},
      {"Lease", add_lease_rules},
      {"Node", add_node_rules},
      {"PersistentVolumeClaim", add_claim_rules},
      {"Pod", add_pod_rules},
      {"PodDisruptionBudget", add_disruption_budget_rules},
      {"ReplicaSet", add_replica_set_rules},
      {"Role", add_role_rules},
      {"RoleBinding", add_role_binding_rules},
      {"Secret", add_secret_rules},
      {"ServiceAccount", add_service_account_rules},
      {"StatefulSet", add_stateful_set_rules},
  };
  add_verb_rules(kind);
  if (const auto found = rules.find(kind.name); found != rules.end()) found->second(kind);
}

}  // namespace stalemate::core
