#include "balancers/service_manifest.hpp"

#include <fmt/format.h>

#include "balancers/service_allocation.hpp"
#include "rules/document_rules.hpp"
#include "rules/service_spec.hpp"
#include "stalemate/records/balancers.hpp"

namespace stalemate::core::manifest {
namespace {

constexpr const char* internal_annotation = "networking.gke.io/load-balancer-type";

Json encode_ports(const Object& service, const Json& details) {
  const std::vector<int>& numbers = service.spec.as<ServiceSpec>().ports;
  Json ports = Json::array();
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    Json port = i < details.size() ? details[i] : Json::object();
    fill_in(port, {{"port", numbers[i]}, {"protocol", "TCP"}, {"targetPort", numbers[i]}});
    // A write that is not a manifest gives only numbers.
    if (numbers.size() > 1) port.emplace("name", fmt::format("port-{}", i));
    put_if_set(port, "nodePort", reserved_by(service, Reservation::Use::node_port, i));
    ports.push_back(std::move(port));
  }
  return ports;
}

Json encode_service_spec(const Object& service) {
  const auto& spec = service.spec.as<ServiceSpec>();
  Json json = from_json_text(spec.remainder);
  json["type"] = spec.is_alias() ? "ExternalName" : to_text(spec.type);
  Json ports = encode_ports(service, member_of(json, "ports"));
  json.erase("ports");
  put_if_set(json, "ports", std::move(ports));
  if (spec.type != ServiceType::cluster_ip)
    json["externalTrafficPolicy"] = to_text(spec.traffic_policy);
  put_if_set(json, "healthCheckNodePort",
             reserved_by(service, Reservation::Use::health_check_port));
  const std::uint32_t address = reserved_by(service, Reservation::Use::cluster_ip);
  put_if_set(json, "clusterIP", address != 0 ? ipv4_text(address) : spec.cluster_ip);
  // A write that is not a manifest leaves the fields of an earlier type in the remainder.
  if (spec.type != ServiceType::load_balancer) {
    for (const char* field :
         {"allocateLoadBalancerNodePorts", "loadBalancerClass", "loadBalancerSourceRanges"})
      json.erase(field);
  }
  complete_service_spec(json, nullptr);
  if (json.contains("clusterIP"))
    fill_in(json, {{"ipFamilies", {"IPv4"}}, {"ipFamilyPolicy", "SingleStack"}});
  return json;
}

/// From a spec that has been completed and checked.
ServiceSpec take_service_spec(Json json, std::vector<Reservation>& reservations) {
  constexpr std::size_t most_ports = 2000;
  const auto reserve = [&](Reservation::Use use, std::size_t index, std::uint32_t value) {
    if (value != 0) reservations.push_back({use, static_cast<std::uint16_t>(index), value});
  };
  Document in(std::move(json), "spec");
  ServiceSpec spec;
  const std::string type = in.take_text("type");
  spec.external_name = type == "ExternalName";
  if (!spec.external_name) spec.type = from_text<ServiceType>(type);
  if (spec.type != ServiceType::cluster_ip)
    spec.traffic_policy = from_text<TrafficPolicy>(in.take_text("externalTrafficPolicy"));
  const std::string address = in.take_text("clusterIP");
  if (address == "None") spec.cluster_ip = address;
  reserve(Reservation::Use::cluster_ip, 0, ipv4_from(address).value_or(0));
  in.take("clusterIPs");

  Json details = Json::array();
  for (Document& port : in.take_documents("ports")) {
    reserve(Reservation::Use::node_port, spec.ports.size(), port.take_int("nodePort"));
    spec.ports.push_back(port.take_int("port"));
    details.push_back(port.left());
  }
  if (spec.ports.size() > most_ports)
    not_modelled(fmt::format("a Service with more than {} ports", most_ports));
  reserve(Reservation::Use::health_check_port, 0, in.take_int("healthCheckNodePort"));
  put_if_set(in.left(), "ports", std::move(details));
  spec.remainder = to_json_text(in.left());
  return spec;
}

Json encode_service_status(const ServiceStatus& status) {
  Json json = from_json_text(status.remainder);
  fill_in(json, {{"loadBalancer", Json::object()}});
  if (!status.ingress.empty()) {
    fill_in(json["loadBalancer"], {{"ingress", {{{"ip", status.ingress}, {"ipMode", "VIP"}}}}});
  }
  return json;
}

/// The parts on record are the core's own, and no client sees or writes them.
ServiceStatus decode_service_status(Document document, const ServiceStatus& stored,
                                    bool is_balancer) {
  ServiceStatus status{.recorded = stored.recorded};
  Json ingresses = Json::array();
  for (Document& ingress : document.take_document("loadBalancer").take_documents("ingress")) {
    if (ingress.has("ip")) fill_in(ingress.left(), {{"ipMode", "VIP"}});
    ingresses.push_back(ingress.left());
    if (status.ingress.empty())
      status.ingress = ingress.take_text("ip", ingress.take_text("hostname"));
  }
  Json& json = document.left();
  json["loadBalancer"] = Json::object();
  put_if_set(json["loadBalancer"], "ingress", std::move(ingresses));
  // One that breaks a rule is kept whole, for admit_service_status() to refuse.
  FieldErrors errors;
  check_service_status(errors, json, is_balancer);
  if (!errors.empty() || json != encode_service_status(status))
    status.remainder = to_json_text(json);
  return status;
}

bool take_internal(Json& remainder) {
  const Json::json_pointer annotations("/metadata/annotations");
  if (!remainder.contains(annotations) ||
      remainder[annotations].value(internal_annotation, "") != "Internal") {
    return false;
  }
  remainder[annotations].erase(internal_annotation);
  if (remainder[annotations].empty()) remainder["metadata"].erase("annotations");
  return true;
}

}  // namespace

void encode_service(const Object& service, Json& json) {
  if (service.spec.as<ServiceSpec>().internal)
    json["metadata"]["annotations"][internal_annotation] = "Internal";
  json["spec"] = encode_service_spec(service);
  json["status"] = encode_service_status(service.status.as<ServiceStatus>());
}

void decode_service(Document& document, Object& service, const Object* stored) {
  const Json before = stored != nullptr ? encode_service_spec(*stored) : Json();
  Json json = document.take_document("spec").left();
  complete_service_spec(json, before);
  ServiceSpec spec;
  if (stored != nullptr && json == before) {
    spec = stored->spec.as<ServiceSpec>();
    service.reservations = stored->reservations;
  } else {
    FieldErrors errors;
    check_service_spec(errors, json, before, stored != nullptr && stored->deleted);
    if (const Status valid = errors.status(service); !valid) invalid(valid.error().message);
    spec = take_service_spec(std::move(json), service.reservations);
  }
  spec.internal = take_internal(document.left());
  const bool is_balancer = spec.type == ServiceType::load_balancer;
  service.spec = Payload(std::move(spec));
  service.status = Payload(decode_service_status(
      document.take_document("status"),
      stored != nullptr ? stored->status.as<ServiceStatus>() : ServiceStatus(), is_balancer));
}

}  // namespace stalemate::core::manifest
