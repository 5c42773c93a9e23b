#pragma once

#include <string_view>
#include <vector>

#include "http/json.hpp"
#include "kubernetes/api_groups.hpp"
#include "stalemate/api/exchange.hpp"

namespace stalemate::api::kubernetes {

/// /openapi/v3, which says where each version's document is.
Json openapi_index(const std::vector<ApiGroup>& groups);

/// The paths of a version's resources, and the schemas of their kinds.
Json openapi_document(const GroupVersion& version);

/// A valid document that describes nothing. kubectl fetches it to check a `List`, and leaves the
/// kinds that it does not find there to the server's own validation.
Response empty_openapi_v2(std::string_view accept);

}  // namespace stalemate::api::kubernetes
