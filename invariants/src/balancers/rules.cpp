// What the checks of objects need to know about Services.
#include <algorithm>

#include "stalemate/invariants/balancers.hpp"

namespace stalemate::invariants {
namespace {

using core::Object;

bool is_good_service(const Object& service, const Object* stored) {
  const auto& spec = service.spec.as<core::ServiceSpec>();
  const core::ServiceSpec was =
      stored != nullptr ? stored->spec.as<core::ServiceSpec>() : core::ServiceSpec();
  const bool may_be_closed = !spec.has_cluster_ip() || (stored != nullptr && stored->deleted);
  const bool asks_for_policy = spec.traffic_policy == core::TrafficPolicy::local &&
                               was.traffic_policy != spec.traffic_policy;
  const bool starts_with_digit = service.name().find_first_of("0123456789") == 0;
  return !starts_with_digit && (may_be_closed || !spec.ports.empty()) &&
         std::ranges::all_of(spec.ports, [](int port) { return port > 0 && port < 65'536; }) &&
         !(spec.type == core::ServiceType::cluster_ip && asks_for_policy);
}

/// A change of type erases the traffic policy, which a ClusterIP Service does not have.
core::Payload stored_service_spec(const Object& asked) {
  core::ServiceSpec spec = asked.spec.as<core::ServiceSpec>();
  if (spec.type != core::ServiceType::cluster_ip) return asked.spec;
  spec.traffic_policy = core::TrafficPolicy::cluster;
  return core::Payload(std::move(spec));
}

}  // namespace

void add_service_rules(ledger::ObjectLedger& objects) {
  objects.rules[core::service_kind] = {
      .longest_plain_name = 63, .allows = is_good_service, .stored_spec = stored_service_spec};
}

}  // namespace stalemate::invariants
