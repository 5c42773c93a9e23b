#include "kinds/built_in_rules.hpp"

#include <map>

#include "definitions/definition.hpp"
#include "rules/rules.hpp"
#include "stalemate/core/objects/kind_registry.hpp"

namespace stalemate::core {

void add_built_in_rules(Kind& kind) {
  static const std::map<std::string_view, void (*)(Kind&)> rules{
      {definition_kind, add_definition_rules},
      {"ClusterRole", add_role_rules},
      {"ClusterRoleBinding", add_role_binding_rules},
      {"EndpointSlice", add_endpoint_slice_rules},
      {"Endpoints", add_endpoints_rules},
      {"Event", add_event_rules},
      {"Event.events.k8s.io", add_event_view_rules},
      {"Lease", add_lease_rules},
      {"PodDisruptionBudget", add_disruption_budget_rules},
      {"Role", add_role_rules},
      {"RoleBinding", add_role_binding_rules},
      {"Secret", add_secret_rules},
      {"ServiceAccount", add_service_account_rules},
  };
  add_verb_rules(kind);
  if (const auto found = rules.find(kind.name); found != rules.end()) found->second(kind);
}

}  // namespace stalemate::core
