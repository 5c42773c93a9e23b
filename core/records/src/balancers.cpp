#include "stalemate/records/balancers.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace stalemate::core {

std::string ServiceSpec::describe() const {
  if (type != ServiceType::load_balancer) return std::string(to_text(type));
  return fmt::format("{} LoadBalancer, policy {}, ports [{}]", internal ? "internal" : "external",
                     to_text(traffic_policy), fmt::join(ports, ", "));
}

std::string CloudKey::text() const {
  return fmt::format("{} {}", to_text(type), name);
}

std::string CloudResource::describe() const {
  if (shared()) return "shared";
  return fmt::format("for {} (uid {})", service.text(), to_text(owner).substr(0, 4));
}

std::string ServiceStatus::describe() const {
  return fmt::format("{} parts recorded, {}", recorded.size(),
                     ingress.empty() ? "no ingress" : "has ingress");
}

}  // namespace stalemate::core
