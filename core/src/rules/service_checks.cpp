#include <algorithm>
#include <set>

#include "rules/document_rules.hpp"
#include "rules/service_spec.hpp"
#include "stalemate/core/objects/names.hpp"

namespace stalemate::core {
namespace {

using manifest::Json;

bool is_port_name(std::string_view name) {
  constexpr std::size_t longest = 15;
  return name.size() <= longest && is_dns_label(name) &&
         name.find("--") == std::string_view::npos &&
         name.find_first_not_of("0123456789-") != std::string_view::npos;
}

void check_service_ports(FieldErrors& errors, const Json& spec) {
  std::set<Json> names;
  std::set<Json> numbers;
  std::set<Json> node_ports;
  for_each_item(spec, "ports", "spec", [&](const Json& port, const std::string& at) {
    if (port.contains("name")) {
      errors.check_dns_label(at + ".name", port["name"]);
      if (!names.insert(port["name"]).second) errors.duplicate(at + ".name", port["name"]);
    } else if (spec["ports"].size() > 1) {
      errors.required(at + ".name");
    }
    errors.check_port(at + ".port", member_of(port, "port"));
    check_protocol(errors, at, port);
    const Json& target = port["targetPort"];
    errors.check_port(at + ".targetPort", target);
    if (target.is_string() && !is_port_name(text_in(target)))
      errors.invalid(at + ".targetPort", target,
                     "a port's name is a DNS label of at most 15 characters, with a letter");
    const Json number = Json::array({member_of(port, "port"), port["protocol"]});
    if (!numbers.insert(number).second) errors.duplicate(at, number);
    if (!port.contains("nodePort")) return;
    if (spec["type"] == "ClusterIP")
      errors.forbidden(at + ".nodePort", "may not be used when `type` is 'ClusterIP'");
    if (!node_ports.insert(Json::array({port["nodePort"], port["protocol"]})).second)
      errors.duplicate(at + ".nodePort", port["nodePort"]);
  });
}

void check_alias(FieldErrors& errors, const Json& spec) {
  for (const char* field : {"clusterIPs", "ipFamilies", "ipFamilyPolicy"}) {
    if (spec.contains(field))
      errors.forbidden(std::string("spec.") + field, "may not be set for ExternalName services");
  }
  std::string_view name = text_in(member_of(spec, "externalName"));
  if (name.ends_with('.')) name.remove_suffix(1);
  if (name.empty()) return errors.required("spec.externalName");
  errors.check_dns_subdomain("spec.externalName", name);
}

/// The cluster has one family of addresses, IPv4.
void check_cluster_ips(FieldErrors& errors, const Json& spec, const Json& before) {
  const Json& address = member_of(spec, "clusterIP");
  const Json& addresses = member_of(spec, "clusterIPs");
  if (!addresses.empty() && addresses[0] != address)
    errors.invalid("spec.clusterIPs", addresses, "its first value must match `clusterIP`");
  if (addresses.size() > 1)
    errors.invalid("spec.clusterIPs", addresses, "this cluster is not dual-stack");
  if (address == "None") {
    if (has_node_ports(spec))
      errors.invalid("spec.clusterIPs[0]", address, "may not be 'None' for this type");
  } else if (!address.is_null() && ipv4_from(text_in(address)).value_or(0) >> 24U == 0) {
    errors.invalid("spec.clusterIPs[0]", address, "must be a valid IPv4 address");
  }
  if (before.contains("clusterIP") && address != before["clusterIP"])
    errors.invalid("spec.clusterIPs[0]", addresses, "may not change once set");

  const bool has_any_family = address == "None" && !spec.contains("selector");
  const Json& policy = member_of(spec, "ipFamilyPolicy");
  if (!policy.is_null())
    errors.check_choice("spec.ipFamilyPolicy", policy,
                        {"PreferDualStack", "RequireDualStack", "SingleStack"});
  if (policy == "RequireDualStack" && !has_any_family)
    errors.invalid("spec.ipFamilyPolicy", policy,
                   "this cluster is not configured for dual-stack services");
  for_each_item(spec, "ipFamilies", "spec", [&](const Json& family, const std::string& at) {
    errors.check_choice(at, family, {"IPv4", "IPv6"});
    if (family == "IPv6" && !has_any_family)
      errors.invalid(at, family, "not configured on this cluster");
  });
}

void check_balancer_fields(FieldErrors& errors, const Json& spec, const Json& before) {
  constexpr std::string_view only_there = "may only be used when `type` is 'LoadBalancer'";
  if (spec["type"] != "LoadBalancer") {
    for (const char* field : {"allocateLoadBalancerNodePorts", "loadBalancerClass"}) {
      if (spec.contains(field)) errors.forbidden(std::string("spec.") + field, only_there);
    }
    if (spec.contains("loadBalancerSourceRanges"))
      errors.forbidden("spec.LoadBalancerSourceRanges", only_there);
    return;
  }
  const Json& name = member_of(spec, "loadBalancerClass");
  if (!name.is_null()) errors.check_qualified_name("spec.loadBalancerClass", name);
  if (member_of(before, "type") == "LoadBalancer")
    errors.check_unchanged("spec.loadBalancerClass", name, member_of(before, "loadBalancerClass"));
}

void check_traffic_policies(FieldErrors& errors, const Json& spec, const Json& before) {
  const Json& external = member_of(spec, "externalTrafficPolicy");
  if (is_reached_from_outside(spec)) {
    errors.check_choice("spec.externalTrafficPolicy", external, {"Cluster", "Local"});
  } else if (!external.is_null()) {
    errors.invalid("spec.externalTrafficPolicy", external,
                   "may only be set for externally-accessible services");
  }
  if (spec.contains("internalTrafficPolicy"))
    errors.check_choice("spec.internalTrafficPolicy", spec["internalTrafficPolicy"],
                        {"Cluster", "Local"});
  const Json& health_port = member_of(spec, "healthCheckNodePort");
  if (!has_health_check_port(spec)) {
    if (!health_port.is_null())
      errors.invalid("spec.healthCheckNodePort", health_port,
                     "may only be set for a LoadBalancer whose policy is Local");
  } else if (before.contains("healthCheckNodePort") &&
             health_port != before["healthCheckNodePort"]) {
    errors.forbidden("spec.healthCheckNodePort", "field is immutable");
  }
}

}  // namespace

void check_service_spec(FieldErrors& errors, const Json& spec, const Json& before,
                        bool is_being_deleted) {
  constexpr int longest_affinity_s = 86'400;
  const bool is_alias = spec["type"] == "ExternalName";
  errors.check_choice("spec.type", spec["type"],
                      {"ClusterIP", "ExternalName", "LoadBalancer", "NodePort"});
  if (!spec.contains("ports") && !is_alias && member_of(spec, "clusterIP") != "None" &&
      !is_being_deleted)
    errors.required("spec.ports");
  check_service_ports(errors, spec);
  if (is_alias) {
    check_alias(errors, spec);
  } else {
    check_cluster_ips(errors, spec, before);
  }
  errors.check_labels("spec.selector", member_of(spec, "selector"));
  errors.check_choice("spec.sessionAffinity", spec["sessionAffinity"], {"ClientIP", "None"});
  const Json& timeout = manifest::member_at(spec, "sessionAffinityConfig.clientIP.timeoutSeconds");
  if (timeout.is_number() && (timeout <= 0 || timeout > longest_affinity_s))
    errors.invalid("spec.sessionAffinityConfig.clientIP.timeoutSeconds", timeout,
                   "must be between 1 and 86400");
  for_each_item(spec, "externalIPs", "spec", [&](const Json& address, const std::string& at) {
    check_routable_address(errors, at, address);
  });
  check_balancer_fields(errors, spec, before);
  check_traffic_policies(errors, spec, before);
}

void check_service_status(FieldErrors& errors, const Json& status, bool is_balancer) {
  const Json& balancer = member_of(status, "loadBalancer");
  if (!is_balancer && balancer.contains("ingress"))
    return errors.forbidden("status.loadBalancer.ingress",
                            "may only be used when `spec.type` is 'LoadBalancer'");
  for_each_item(balancer, "ingress", "status.loadBalancer",
                [&](const Json& ingress, const std::string& at) {
                  const std::string_view address = text_in(member_of(ingress, "ip"));
                  if (!address.empty() && !ipv4_from(address) && !is_ipv6(address))
                    errors.invalid(at + ".ip", address, "must be a valid IP address");
                  if (ingress.contains("hostname"))
                    errors.check_dns_subdomain(at + ".hostname", ingress["hostname"]);
                });
}

}  // namespace stalemate::core
