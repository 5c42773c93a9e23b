#include <algorithm>
#include <map>
#include <set>

#include "rules/document_rules.hpp"
#include "rules/service_spec.hpp"

namespace stalemate::core {
namespace {

using manifest::Json;

bool is_balancer(const Json& spec) {
  return member_of(spec, "type") == "LoadBalancer";
}

bool has_addresses(const Json& spec) {
  return member_of(spec, "type") != "ExternalName";
}

bool gets_node_ports(const Json& spec) {
  return has_node_ports(spec) &&
         (!is_balancer(spec) || member_of(spec, "allocateLoadBalancerNodePorts") != false);
}

std::set<Json> node_ports_in(const Json& spec) {
  std::set<Json> numbers;
  for (const Json& port : member_of(spec, "ports")) {
    if (port.contains("nodePort")) numbers.insert(port["nodePort"]);
  }
  return numbers;
}

void fill_service_defaults(Json& spec) {
  constexpr int affinity_timeout_s = 10'800;
  manifest::fill_in(spec, {{"type", "ClusterIP"}, {"sessionAffinity", "None"}});
  if (spec["sessionAffinity"] == "None") spec.erase("sessionAffinityConfig");
  if (spec["sessionAffinity"] == "ClientIP")
    spec["sessionAffinityConfig"]["clientIP"].emplace("timeoutSeconds", affinity_timeout_s);
  for_each_item(spec, "ports", "", [](Json& port, const std::string& /*path*/) {
    port.emplace("protocol", "TCP");
    Json& target = port["targetPort"];
    if (target.is_null() || target == 0 || target == "") target = member_of(port, "port");
  });
  if (is_reached_from_outside(spec)) spec.emplace("externalTrafficPolicy", "Cluster");
  if (has_addresses(spec)) spec.emplace("internalTrafficPolicy", "Cluster");
  if (is_balancer(spec)) spec.emplace("allocateLoadBalancerNodePorts", true);
}

/// A port is known by its name.
void carry_node_ports(Json& spec, const Json& before) {
  std::map<Json, Json> by_name;
  for (const Json& port : member_of(before, "ports"))
    by_name[member_of(port, "name")] = member_of(port, "nodePort");
  const std::set<Json> asked = node_ports_in(spec);
  for_each_item(spec, "ports", "", [&](Json& port, const std::string& /*path*/) {
    const Json& held = by_name[member_of(port, "name")];
    if (!held.is_null() && !asked.contains(held)) port.emplace("nodePort", held);
  });
}

void carry_allocations(Json& spec, const Json& before) {
  const auto carry = [&](const char* field) {
    if (before.contains(field)) spec.emplace(field, before[field]);
  };
  if (has_addresses(spec)) {
    for (const char* field : {"clusterIP", "clusterIPs", "ipFamilies", "ipFamilyPolicy"})
      carry(field);
  }
  if (gets_node_ports(spec) && gets_node_ports(before)) carry_node_ports(spec, before);
  if (has_health_check_port(spec)) carry("healthCheckNodePort");
  // Older clients know only the first of these two fields.
  if (member_of(spec, "clusterIP") != member_of(before, "clusterIP") &&
      member_of(spec, "clusterIPs") == member_of(before, "clusterIPs"))
    spec.erase("clusterIPs");
}

/// A field that the client has changed stays, and is then refused.
void drop_fields_of_earlier_type(Json& spec, const Json& before) {
  const auto drop_unless = [&](bool (*needs)(const Json&),
                               std::initializer_list<const char*> fields) {
    for (const char* field : fields) {
      if (needs(before) && !needs(spec) && member_of(spec, field) == member_of(before, field))
        spec.erase(field);
    }
  };
  drop_unless(has_addresses, {"clusterIP", "clusterIPs", "ipFamilies", "ipFamilyPolicy"});
  drop_unless(has_health_check_port, {"healthCheckNodePort"});
  drop_unless(is_balancer, {"allocateLoadBalancerNodePorts", "loadBalancerClass"});
  drop_unless(is_reached_from_outside, {"externalTrafficPolicy"});
  if (has_node_ports(before) && !has_node_ports(spec) &&
      std::ranges::includes(node_ports_in(before), node_ports_in(spec)))
    for_each_item(spec, "ports", "",
                  [](Json& port, const std::string& /*path*/) { port.erase("nodePort"); });
}

}  // namespace

bool has_node_ports(const Json& spec) {
  return member_of(spec, "type") == "NodePort" || is_balancer(spec);
}

bool has_health_check_port(const Json& spec) {
  return is_balancer(spec) && member_of(spec, "externalTrafficPolicy") == "Local";
}

bool is_reached_from_outside(const Json& spec) {
  return has_node_ports(spec) ||
         (member_of(spec, "type") == "ClusterIP" && spec.contains("externalIPs"));
}

void complete_service_spec(Json& spec, const Json& before) {
  fill_service_defaults(spec);
  if (!before.is_null()) {
    carry_allocations(spec, before);
    drop_fields_of_earlier_type(spec, before);
  }
  if (!has_addresses(spec)) spec.erase("internalTrafficPolicy");
  if (spec.contains("clusterIP")) spec.emplace("clusterIPs", Json::array({spec["clusterIP"]}));
  // Its endpoints are a client's to write, and may be of either family.
  if (member_of(spec, "clusterIP") == "None" && !spec.contains("selector")) {
    spec.emplace("ipFamilyPolicy", "RequireDualStack");
    Json& families = spec["ipFamilies"];
    if (families.empty()) families.push_back("IPv4");
    if (families.size() == 1 && spec["ipFamilyPolicy"] != "SingleStack")
      families.push_back(families[0] == "IPv4" ? "IPv6" : "IPv4");
  }
}

}  // namespace stalemate::core
