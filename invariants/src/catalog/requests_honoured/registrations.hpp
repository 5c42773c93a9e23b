#pragma once

#include "stalemate/records/agents.hpp"

// The rules for what a registration may say, and for what it leaves out. They are written apart
// from the core's, so that a mistake in one shows against the other.
namespace stalemate::invariants {

/// Its address and metadata, which the catalog and an agent judge alike.
bool may_describe_instance(const core::InstanceDetails& details);
bool are_allowed(core::Weights weights);

/// With the IDs, names and tagged addresses that an agent is to fill in.
core::LocalService with_agent_defaults(core::LocalService service);

/// The status that a check in the catalog is to have.
core::CheckStatus status_asked_for(const core::Check& check);

}  // namespace stalemate::invariants
