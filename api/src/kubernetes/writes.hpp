// Each of these may throw Refusal. The request and the list outlive the task.
#pragma once

#include "kubernetes/resources.hpp"
#include "stalemate/api/exchange.hpp"
#include "stalemate/core/server_list.hpp"

namespace stalemate::api::kubernetes {

Task<Response> create_object(core::ServerList& api, Target target, const Request& request);
Task<Response> replace_object(core::ServerList& api, Target target, const Request& request);
Task<Response> patch_object(core::ServerList& api, Target target, const Request& request);
Task<Response> delete_object(core::ServerList& api, Target target, const Request& request);
Task<Response> delete_collection(core::ServerList& api, Target target, const Request& request);

}  // namespace stalemate::api::kubernetes
