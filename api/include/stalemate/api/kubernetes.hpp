#pragma once

#include <memory>
#include <vector>

#include "stalemate/api/exchange.hpp"
#include "stalemate/api/serve.hpp"

namespace stalemate::api {

/// As on a real API server.
inline constexpr std::size_t largest_kubernetes_body = 3 << 20;

std::unique_ptr<Front> make_kubernetes_front(Process& process, std::vector<Address> api_servers);

Response kubernetes_refusal(unsigned status, const std::string& reason);

/// Adds the store, one API server and the controllers. Returns the API server.
Address add_kubernetes_cluster(live::RealRuntime& runtime, const ServeOptions& options);

}  // namespace stalemate::api
