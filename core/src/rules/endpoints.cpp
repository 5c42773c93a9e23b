// Endpoints and EndpointSlices.
#include <set>

#include "rules/document_rules.hpp"
#include "rules/rules.hpp"

namespace stalemate::core {
namespace {

using manifest::Json;

void check_host_and_node(FieldErrors& errors, const std::string& path, const Json& endpoint) {
  if (endpoint.contains("hostname"))
    errors.check_dns_label(path + ".hostname", endpoint["hostname"]);
  if (endpoint.contains("nodeName"))
    errors.check_dns_subdomain(path + ".nodeName", endpoint["nodeName"]);
}

void admit_subset(FieldErrors& errors, Json& subset, const std::string& path) {
  if (!subset.contains("addresses") && !subset.contains("notReadyAddresses"))
    errors.required(path, "must specify `addresses` or `notReadyAddresses`");
  for (const char* list : {"addresses", "notReadyAddresses"}) {
    for_each_item(subset, list, path, [&](const Json& address, const std::string& at) {
      check_routable_address(errors, at + ".ip", member_of(address, "ip"));
      check_host_and_node(errors, at, address);
    });
  }
  for_each_item(subset, "ports", path, [&](Json& port, const std::string& at) {
    port.emplace("protocol", "TCP");
    if (port.contains("name")) {
      errors.check_dns_label(at + ".name", port["name"]);
    } else if (subset["ports"].size() > 1) {
      errors.required(at + ".name");
    }
    errors.check_port(at + ".port", member_of(port, "port"));
    check_protocol(errors, at, port);
  });
}

void endpoints_rule(DocumentWrite& endpoints) {
  for_each_item(endpoints.content, "subsets", "",
                std::bind_front(admit_subset, std::ref(endpoints.errors)));
}

void check_slice_address(FieldErrors& errors, const Json& type, const Json& address,
                         const std::string& path) {
  const std::string_view text = text_in(address);
  if (type == "FQDN") {
    errors.check_dns_subdomain(path, text.substr(0, text.size() - (text.ends_with('.') ? 1 : 0)));
    if (text.find('.') == std::string_view::npos)
      errors.invalid(path, address, "must have at least one dot");
  } else if ((type == "IPv4" && is_ipv6(text)) || (type == "IPv6" && ipv4_from(text))) {
    errors.invalid(path.substr(0, path.rfind('[')), address,
                   "must be an address of the slice's addressType");
  } else if (type == "IPv4" || type == "IPv6") {
    check_routable_address(errors, path, address);
  }
}

void endpoint_slice_rule(DocumentWrite& slice) {
  constexpr std::size_t most_endpoints = 1000;
  constexpr std::size_t most_addresses = 100;
  constexpr std::size_t most_ports = 20'000;
  FieldErrors& errors = slice.errors;
  const Json& type = slice.at("addressType");
  if (text_in(type).empty()) {
    errors.required("addressType");
  } else {
    errors.check_choice("addressType", type, {"FQDN", "IPv4", "IPv6"});
  }
  slice.check_unchanged("addressType");

  if (slice.at("endpoints").size() > most_endpoints) errors.too_many("endpoints", most_endpoints);
  for_each_item(slice.content, "endpoints", "", [&](Json& endpoint, const std::string& at) {
    endpoint.erase("deprecatedTopology");
    const std::size_t count = member_of(endpoint, "addresses").size();
    if (count == 0) errors.required(at + ".addresses", "must contain at least 1 address");
    if (count > most_addresses) errors.too_many(at + ".addresses", most_addresses);
    for_each_item(endpoint, "addresses", at,
                  std::bind_front(check_slice_address, std::ref(errors), type));
    check_host_and_node(errors, at, endpoint);
  });

  if (slice.at("ports").size() > most_ports) errors.too_many("ports", most_ports);
  std::set<Json> names;
  for_each_item(slice.content, "ports", "", [&](Json& port, const std::string& at) {
    manifest::fill_in(port, {{"name", ""}, {"protocol", "TCP"}});
    if (port["name"] != "") errors.check_dns_label(at + ".name", port["name"]);
    if (!names.insert(port["name"]).second) errors.duplicate(at + ".name", port["name"]);
    check_protocol(errors, at, port);
  });
}

}  // namespace

void add_endpoints_rules(Kind& kind) {
  kind.admit = std::bind_front(admit_document, endpoints_rule);
}

void add_endpoint_slice_rules(Kind& kind) {
  kind.admit = [](Object& slice, const Object* stored) {
    Status valid = admit_document(endpoint_slice_rule, slice, stored);
    // Its labels say which Service it is for, so they count as its spec does.
    if (stored != nullptr && slice.spec == stored->spec && slice.labels != stored->labels)
      ++slice.generation;
    return valid;
  };
}

}  // namespace stalemate::core
