#pragma once

#include "stalemate/records/catalog_queries.hpp"
#include "stalemate/records/details.hpp"
#include "stalemate/runtime/result.hpp"

// The rules for an instance's details. The catalog and the agents both apply them.
namespace stalemate::core {

/// Refuses an address that stands for every interface, and meta beyond its limits.
Status check_details(const InstanceDetails& details);
/// An agent refuses bad weights. The catalog puts the usual ones in their place.
Status check_weights(Weights weights);

Status check_query(const QueryCatalog& query);

}  // namespace stalemate::core
