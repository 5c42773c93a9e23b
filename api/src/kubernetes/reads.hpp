#pragma once

#include "kubernetes/call.hpp"
#include "stalemate/records/object_requests.hpp"

namespace stalemate::api::kubernetes {

Task<Response> get_object(Call& call);
Task<Response> list_objects(Call& call);

/// The objects in the target's namespace, at `version` or later. With no version, the latest.
Task<core::ObjectList> fetch_list(Call& call, std::optional<core::Version> version,
                                  bool exact = false);

}  // namespace stalemate::api::kubernetes
