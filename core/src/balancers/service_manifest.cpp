// Nothing allocates addresses or node ports. Those that a client does not choose are worked out
// from the Service's UID, and are not stored.
#include "balancers/service_manifest.hpp"

#include <fmt/core.h>

#include "stalemate/records/balancers.hpp"
#include "stalemate/runtime/hash.hpp"

namespace stalemate::core::manifest {
namespace {

constexpr const char* internal_annotation = "networking.gke.io/load-balancer-type";

std::string derived_cluster_ip(Uid uid) {
  const auto bits = static_cast<std::uint64_t>(uid);
  return fmt::format("10.{}.{}.{}", 96 + (bits >> 16U & 15U), bits >> 8U & 255U, bits & 255U);
}

/// `port` is zero for the health check's.
int derived_node_port(Uid uid, int port) {
  return 30'000 + static_cast<int>((mix(static_cast<std::uint64_t>(uid), 0) % 2768 + port) % 2768);
}

bool has_health_port(const ServiceSpec& spec) {
  return spec.type == ServiceType::load_balancer && spec.traffic_policy == TrafficPolicy::local;
}

Json port_defaults(int port) {
  return {{"port", port}, {"protocol", "TCP"}, {"targetPort", port}};
}

Json service_defaults(const ServiceSpec& spec) {
  Json defaults{{"ipFamilies", {"IPv4"}},
                {"ipFamilyPolicy", "SingleStack"},
                {"sessionAffinity", "None"},
                {"internalTrafficPolicy", "Cluster"}};
  if (spec.type == ServiceType::load_balancer) defaults["allocateLoadBalancerNodePorts"] = true;
  return defaults;
}

void drop_defaults(Json& json, const Json& defaults) {
  for (const auto& [key, value] : defaults.items()) {
    if (json.contains(key) && json[key] == value) json.erase(key);
  }
}

/// Returns what is not a default in each port, or nothing if all is.
Json decode_ports(Document& document, ServiceSpec& spec, Uid uid) {
  Json extras = Json::array();
  for (Document& entry : document.take_documents("ports")) {
    const int port = entry.take_int("port");
    spec.ports.push_back(port);
    const int node_port = entry.take_int("nodePort");
    if (spec.type != ServiceType::cluster_ip && node_port != derived_node_port(uid, port)) {
      put_if_set(entry.left(), "nodePort", node_port);
    }
    if (member_of(entry.left(), "targetPort") == 0) entry.take("targetPort");
    drop_defaults(entry.left(), port_defaults(port));
    extras.push_back(entry.left());
  }
  const bool plain =
      std::all_of(extras.begin(), extras.end(), [](const Json& extra) { return extra.empty(); });
  return plain ? Json() : extras;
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
ServiceStatus decode_service_status(Document document, const ServiceStatus& stored) {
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
  if (json != encode_service_status(status)) status.remainder = to_json_text(json);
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
  const auto& spec = service.spec.as<ServiceSpec>();
  if (spec.internal) json["metadata"]["annotations"][internal_annotation] = "Internal";
  json["status"] = encode_service_status(service.status.as<ServiceStatus>());

  Json& out = json["spec"] = from_json_text(spec.remainder);
  fill_in(out, service_defaults(spec));
  out["type"] = to_text(spec.type);
  out["clusterIP"] = spec.cluster_ip.empty() ? derived_cluster_ip(service.uid) : spec.cluster_ip;
  out["clusterIPs"] = Json::array({out["clusterIP"]});
  const bool exposed = spec.type != ServiceType::cluster_ip;
  if (exposed) out["externalTrafficPolicy"] = to_text(spec.traffic_policy);
  if (has_health_port(spec)) out.emplace("healthCheckNodePort", derived_node_port(service.uid, 0));
  // A write that is not a manifest leaves the fields of an earlier type in the remainder.
  if (!has_health_port(spec)) out.erase("healthCheckNodePort");
  if (spec.type != ServiceType::load_balancer) out.erase("allocateLoadBalancerNodePorts");

  Json ports = Json::array();
  const Json extras = out.value("ports", Json::array());
  for (const int port : spec.ports) {
    Json entry = ports.size() < extras.size() ? extras[ports.size()] : Json::object();
    fill_in(entry, port_defaults(port));
    if (exposed) entry.emplace("nodePort", derived_node_port(service.uid, port));
    if (!exposed) entry.erase("nodePort");
    ports.push_back(std::move(entry));
  }
  out.erase("ports");
  put_if_set(out, "ports", std::move(ports));
}

void decode_service(Document& document, Object& service, const Object* stored) {
  const Uid uid = stored != nullptr ? stored->uid : Uid{};
  Document in = document.take_document("spec");
  if (in.left().value("type", Json()) == "ExternalName") not_modelled("the type ExternalName");
  ServiceSpec spec;
  spec.type =
      static_cast<ServiceType>(in.take_choice("type", {"ClusterIP", "LoadBalancer", "NodePort"}));
  spec.traffic_policy =
      static_cast<TrafficPolicy>(in.take_choice("externalTrafficPolicy", {"Cluster", "Local"}));
  spec.internal = take_internal(document.left());
  spec.cluster_ip = in.take_text("clusterIP");
  if (spec.cluster_ip == derived_cluster_ip(uid)) spec.cluster_ip.clear();
  in.take("clusterIPs");

  Json extras = decode_ports(in, spec, uid);
  const int health_port = in.take_int("healthCheckNodePort");
  Json& rest = in.left();
  put_if_set(rest, "ports", std::move(extras));
  put_if_set(rest, "selector", in.take_map("selector"));
  if (has_health_port(spec) && health_port != derived_node_port(uid, 0)) {
    put_if_set(rest, "healthCheckNodePort", health_port);
  }
  if (spec.type != ServiceType::load_balancer) rest.erase("allocateLoadBalancerNodePorts");
  drop_defaults(rest, service_defaults(spec));
  spec.remainder = to_json_text(rest);

  service.spec = Payload(std::move(spec));
  service.status = Payload(decode_service_status(
      document.take_document("status"),
      stored != nullptr ? stored->status.as<ServiceStatus>() : ServiceStatus()));
}

}  // namespace stalemate::core::manifest
