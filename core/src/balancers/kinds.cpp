#include <fmt/format.h>

#include "balancers/service_allocation.hpp"
#include "balancers/service_manifest.hpp"
#include "objects/metadata_rules.hpp"
#include "rules/service_spec.hpp"
#include "stalemate/core/balancers/service_controller.hpp"

namespace stalemate::core {
namespace {

Status check_ports(const Object& service, const ServiceSpec& spec, bool may_have_none) {
  if (spec.ports.empty() && !may_have_none) return invalid(service, "needs a port in spec.ports");
  for (const int port : spec.ports) {
    if (port >= 1 && port <= 65'535) continue;
    return invalid(service,
                   fmt::format("has {} in spec.ports: a port must be between 1 and 65535", port));
  }
  return Done{};
}

Status admit_service(Object& service, const Object* stored) {
  ServiceSpec spec = service.spec.as<ServiceSpec>();
  const ServiceSpec was = stored != nullptr ? stored->spec.as<ServiceSpec>() : ServiceSpec();
  if (stored == nullptr && service.name().find_first_of("0123456789") == 0)
    return invalid(
        service,
        "is invalid: metadata.name: Invalid value: a Service's name must start with a letter");
  if (stored != nullptr && !spec.is_alias() && !was.is_alias()) {
    if (spec.cluster_ip.empty()) spec.cluster_ip = was.cluster_ip;
    if (spec.cluster_ip != was.cluster_ip) return invalid(service, "cannot change its cluster IP");
    if (service.reservations.empty()) service.reservations = stored->reservations;
  }
  // A controller may close the ports of a Service that is being deleted.
  const bool portless = !spec.has_cluster_ip() || (stored != nullptr && stored->deleted);
  if (Status ports = check_ports(service, spec, portless); !ports) return ports;
  if (spec.type == ServiceType::cluster_ip && spec.traffic_policy != TrafficPolicy::cluster) {
    // A policy that is left over from the last type is erased. One that is asked for is a mistake.
    if (spec.traffic_policy != was.traffic_policy) {
      return Error{Code::invalid, service.key.text() + " is ClusterIP, and has no traffic policy"};
    }
    spec.traffic_policy = TrafficPolicy::cluster;
  }
  if (was.type == ServiceType::load_balancer && spec.type != ServiceType::load_balancer) {
    service.status =
        Payload(ServiceStatus{.recorded = service.status.as<ServiceStatus>().recorded});
  }
  service.spec = Payload(std::move(spec));
  return Done{};
}

Status admit_service_status(Object& service, const Object& stored) {
  const JsonText& remainder = service.status.as<ServiceStatus>().remainder;
  if (remainder == stored.status.as<ServiceStatus>().remainder) return Done{};
  FieldErrors errors;
  check_service_status(errors, manifest::from_json_text(remainder),
                       service.spec.as<ServiceSpec>().type == ServiceType::load_balancer);
  return errors.status(service);
}

}  // namespace

std::vector<Kind> balancer_kinds() {
  static const manifest::Codec codec{
      {"spec", "status"}, manifest::encode_service, manifest::decode_service};
  return {{.name = service_kind,
           .admit = admit_service,
           .admit_status = admit_service_status,
           .allocate = allocate_for_service,
           .group = "",
           .short_names = {"svc"},
           .names_may_have_dots = false,
           .put_creates = true,
           .delete_returns_object = true,
           .deleted_with_it = "Endpoints",
           .selectable_fields = {"spec.clusterIP", "spec.type"},
           .codec = &codec}};
}

}  // namespace stalemate::core
