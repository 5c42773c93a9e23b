#include "membership/registration_rules.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>

namespace stalemate::core {
namespace {

/// "ipv4" or "ipv6". Empty for a host name.
std::string address_family(const std::string& address) {
  in6_addr parsed{};
  if (::inet_pton(AF_INET, address.c_str(), &parsed) == 1) return "ipv4";
  return ::inet_pton(AF_INET6, address.c_str(), &parsed) == 1 ? "ipv6" : "";
}

}  // namespace

void fill_in_defaults(LocalService& service) {
  if (service.id.empty()) service.id = service.service;
  if (const std::string family = address_family(service.details->address); !family.empty()) {
    InstanceDetails details = *service.details;
    for (const char* network : {"lan_", "wan_"}) {
      details.tagged_addresses.try_emplace(network + family, details.address, service.port);
    }
    service.details = std::move(details);
  }
  for (std::size_t index = 0; index < service.checks.size(); ++index) {
    CheckDefinition& check = service.checks[index];
    if (check.id.empty()) {
      check.id = "service:" + service.id;
      if (service.checks.size() > 1) check.id += fmt::format(":{}", index + 1);
    }
    if (check.name.empty()) check.name = fmt::format("Service '{}' check", service.service);
  }
}

Status check_probe_request(const CheckDefinition& check) {
  const ProbeRequest& probe = *check.probe_request;
  if (probe.interval > 0s && check.report->ttl > 0s) {
    return Error{Code::invalid, "invalid check: Interval and TTL cannot both be specified"};
  }
  if (!probe.protocol.empty() && probe.interval <= 0s) {
    return Error{Code::invalid,
                 "invalid check: Interval must be > 0 for Script, HTTP, or TCP checks"};
  }
  return Done{};
}

}  // namespace stalemate::core
