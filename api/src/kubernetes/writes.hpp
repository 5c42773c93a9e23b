#pragma once

#include "kubernetes/call.hpp"

namespace stalemate::api::kubernetes {

Task<Response> create_object(Call& call);
Task<Response> replace_object(Call& call);
/// A server-side apply is a patch too.
Task<Response> patch_object(Call& call);

/// The `binding` subresource, through which a scheduler gives a pod its node.
Task<Response> bind_pod(Call& call);

Task<Response> delete_object(Call& call);
Task<Response> delete_collection(Call& call);

}  // namespace stalemate::api::kubernetes
