#pragma once

#include "stalemate/api/exchange.hpp"

namespace stalemate::api {

/// The APIs have no authentication, and a browser lets any web page send requests to 127.0.0.1.
/// Such a request gives itself away by its `Origin` or, if the page's own name was made to resolve
/// to this machine, by its `Host`. Fails with `forbidden` for either.
Status check_origin_and_host(const Request& request);

}  // namespace stalemate::api
