#include "catalog/check_defaults.hpp"

#include <algorithm>

namespace stalemate::core {
namespace {

/// Empty if the fields make no whole definition.
std::string check_type_from(const std::set<std::string>& fields) {
  const auto probes = [&](const char* field) {
    return fields.contains(field) && fields.contains("Interval");
  };
  if (probes("GRPC")) return "grpc";
  if (probes("HTTP")) return "http";
  if (fields.contains("TTL")) return "ttl";
  if (probes("TCP")) return "tcp";
  if (fields.contains("AliasNode") || fields.contains("AliasService")) return "alias";
  if (!fields.contains("ScriptArgs")) return "";
  return probes("DockerContainerID") ? "docker" : "script";
}

void resolve_status_word(Check& check) {
  const std::string word = check.details->unknown_status;
  if (std::ranges::count(names_of(CheckStatus()), word) == 0) {
    check.status = CheckStatus::warning;
    return;
  }
  check.status = from_text<CheckStatus>(word);
  CheckDetails details = *check.details;
  details.unknown_status.clear();
  check.details = std::move(details);
}

}  // namespace

void complete_checks(Register& request) {
  for (std::size_t index = 0; index < request.checks.size(); ++index) {
    Check& check = request.checks[index];
    if (!check.details->unknown_status.empty()) resolve_status_word(check);
    if (index >= request.definition_fields.size() || !check.details->type.empty()) continue;
    CheckDetails details = *check.details;
    details.type = check_type_from(request.definition_fields[index]);
    check.details = std::move(details);
  }
}

}  // namespace stalemate::core
