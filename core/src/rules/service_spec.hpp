// The rules of a Service, in the form that a manifest has it.
#pragma once

#include "objects/field_errors.hpp"

namespace stalemate::core {

/// Fills in the defaults. On an update, it also carries over the address and the node ports that
/// the client left out, and drops what only the earlier type had. `before` is null on a create.
void complete_service_spec(manifest::Json& spec, const manifest::Json& before);

/// For a completed spec.
void check_service_spec(FieldErrors& errors, const manifest::Json& spec,
                        const manifest::Json& before, bool is_being_deleted);

void check_service_status(FieldErrors& errors, const manifest::Json& status, bool is_balancer);

// What a spec's type and policy call for.
bool has_node_ports(const manifest::Json& spec);
bool has_health_check_port(const manifest::Json& spec);
bool is_reached_from_outside(const manifest::Json& spec);

}  // namespace stalemate::core
