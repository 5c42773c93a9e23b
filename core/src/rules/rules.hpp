// The defaults and the validation of the built-in kinds that are held as documents, and that no
// controller of ours works on.
#pragma once

#include "stalemate/core/objects/kind.hpp"

namespace stalemate::core {

void add_secret_rules(Kind& kind);
void add_lease_rules(Kind& kind);
void add_event_rules(Kind& kind);
/// For the Event of events.k8s.io.
void add_event_view_rules(Kind& kind);
void add_endpoints_rules(Kind& kind);
void add_endpoint_slice_rules(Kind& kind);
void add_disruption_budget_rules(Kind& kind);
void add_service_account_rules(Kind& kind);
/// For a Role or a ClusterRole, and for a binding of either scope.
void add_role_rules(Kind& kind);
void add_role_binding_rules(Kind& kind);

/// What a PUT and a DELETE do, which differs from one built-in kind to the next.
void add_verb_rules(Kind& kind);

}  // namespace stalemate::core
