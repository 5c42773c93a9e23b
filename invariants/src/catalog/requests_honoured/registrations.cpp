#include "catalog/requests_honoured/registrations.hpp"

#include <algorithm>
#include <cctype>

#include <arpa/inet.h>
#include <fmt/format.h>

namespace stalemate::invariants {

bool may_describe_instance(const core::InstanceDetails& details) {
  const auto is_sound = [](const auto& pair) {
    const auto& [key, value] = pair;
    const auto suits = [](unsigned char one) {
      return std::isalnum(one) != 0 || one == '-' || one == '_';
    };
    return !key.empty() && key.size() <= 128 && value.size() <= 512 &&
           !key.starts_with("consul-") && std::ranges::all_of(key, suits);
  };
  return details.address != "0.0.0.0" && details.address != "::" && details.address != "[::]" &&
         details.meta.size() <= 64 && std::ranges::all_of(details.meta, is_sound);
}

bool are_allowed(core::Weights weights) {
  return weights.passing > 0 && weights.passing <= 65'535 && weights.warning >= 0 &&
         weights.warning <= 65'535;
}

core::LocalService with_agent_defaults(core::LocalService service) {
  if (service.id.empty()) service.id = service.service;
  for (const auto& [family, suffix] : {std::pair(AF_INET, "ipv4"), std::pair(AF_INET6, "ipv6")}) {
    in6_addr ignored{};
    if (::inet_pton(family, service.details->address.c_str(), &ignored) != 1) continue;
    core::InstanceDetails details = *service.details;
    details.tagged_addresses.insert(
        {{fmt::format("lan_{}", suffix), {details.address, service.port}},
         {fmt::format("wan_{}", suffix), {details.address, service.port}}});
    service.details = std::move(details);
  }
  int number = 0;
  for (core::CheckDefinition& check : service.checks) {
    ++number;
    if (check.name.empty()) check.name = "Service '" + service.service + "' check";
    if (!check.id.empty()) continue;
    check.id = service.checks.size() == 1 ? "service:" + service.id
                                          : fmt::format("service:{}:{}", service.id, number);
  }
  return service;
}

core::CheckStatus status_asked_for(const core::Check& check) {
  const std::string& word = check.details->unknown_status;
  if (word.empty()) return check.status;
  const bool is_known = std::ranges::count(names_of(check.status), word) > 0;
  return is_known ? from_text<core::CheckStatus>(word) : core::CheckStatus::warning;
}

}  // namespace stalemate::invariants
