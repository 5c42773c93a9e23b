#include "balancers/blueprint.hpp"

namespace stalemate::core {

std::vector<CloudResource> blueprint_of(const Object& service) {
  const auto& spec = service.spec.as<ServiceSpec>();
  const std::string own = "a" + to_text(service.uid);
  const bool local = spec.traffic_policy == TrafficPolicy::local;
  const std::string check_name = local ? own : "k8s-node";

  const CloudKey address{CloudType::address, own};
  const CloudKey check{CloudType::health_check, check_name};
  const CloudKey check_firewall{
      CloudType::firewall,
      spec.internal ? check_name + "-hc" : (local ? "k8s-" : "") + check_name + "-http-hc"};
  const CloudKey backend{spec.internal ? CloudType::backend_service : CloudType::target_pool, own};

  const auto owned = [&](CloudKey key, std::vector<CloudKey> uses = {},
                         std::vector<int> ports = {}) {
    return CloudResource{std::move(key), service.uid, service.key.name, std::move(uses),
                         std::move(ports)};
  };
  return {owned(address),
          owned({CloudType::firewall, "k8s-fw-" + own}, {}, spec.ports),
          local ? owned(check_firewall) : CloudResource{check_firewall},
          local ? owned(check) : CloudResource{check},
          owned(backend, {check, check_firewall}),
          owned({CloudType::forwarding_rule, own}, {address, backend}, spec.ports)};
}

std::set<CloudKey> keys_of(const std::vector<CloudResource>& parts) {
  std::set<CloudKey> keys;
  for (const CloudResource& part : parts) keys.insert(part.key);
  return keys;
}

}  // namespace stalemate::core
