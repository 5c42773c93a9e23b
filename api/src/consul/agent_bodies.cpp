#include <algorithm>

#include <fmt/format.h>

#include "consul/bodies.hpp"
#include "consul/body_reader.hpp"
#include "consul/refusal.hpp"
#include "consul/words.hpp"

namespace stalemate::api::consul {
namespace {

/// These say how to send a probe and how to count its results. None is sent, so only their types
/// matter.
void take_probe_settings(BodyReader& check) {
  check.alias("tls_skip_verify", "TLSSkipVerify");
  check.alias("tls_server_name", "TLSServerName");
  check.alias("grpc_use_tls", "GRPCUseTLS");
  check.duration("Timeout");
  for (const char* name : {"Method", "Body", "TLSServerName"}) check.text(name);
  for (const char* name : {"TLSSkipVerify", "GRPCUseTLS", "TCPUseTLS", "DisableRedirects"})
    check.flag(name);
  for (const char* name :
       {"SuccessBeforePassing", "FailuresBeforeWarning", "FailuresBeforeCritical"})
    check.integer(name);
  check.object("Header");
}

/// Takes all of a check's fields, with its ID under `id_field`.
core::CheckDefinition take_check(BodyReader& check, std::string_view id_field) {
  core::CheckDefinition definition{check.text(id_field), check.text("Name")};
  check.alias("deregister_critical_service_after", "DeregisterCriticalServiceAfter");
  core::CheckReport report{.ttl = check.duration("TTL"),
                           .deregister_after = check.duration("DeregisterCriticalServiceAfter"),
                           .notes = check.text("Notes")};
  core::ProbeRequest probe{.interval = std::max(check.duration("Interval"), Duration::zero())};
  // Of several, Consul takes the one that is last here.
  for (const char* protocol : {"GRPC", "TCP", "HTTP"}) {
    std::string target = check.text(protocol);
    if (target.empty()) continue;
    probe.protocol = protocol;
    definition.target = fmt::format("{} {}", protocol, target);
  }
  take_probe_settings(check);
  check.refuse({"Args", "ScriptArgs", "script_args", "DockerContainerID", "docker_container_id",
                "AliasNode", "AliasService", "Shell", "H2PING", "UDP", "OSService"},
               "only TTL, HTTP, TCP and gRPC checks work");
  check.refuse({"OutputMaxSize"}, "output is always cut at 4096 bytes");
  check.refuse({"Namespace"}, "namespaces");
  const std::string status = check.text("Status");
  check.finish();
  // The core refuses to start a check in maintenance, in the words that Consul has for any bad
  // status.
  if (!status.empty())
    report.status = parse_status(status).value_or(core::CheckStatus::maintenance);
  definition.report = std::move(report);
  definition.probe_request = std::move(probe);
  return definition;
}

void add_embedded_checks(BodyReader& body, core::LocalService& service) {
  std::vector<BodyReader> checks = body.objects("Checks");
  if (std::optional<BodyReader> single = body.object("Check"); single && !single->is_blank()) {
    checks.insert(checks.begin(), std::move(*single));
  }
  for (BodyReader& check : checks) service.checks.push_back(take_check(check, "CheckID"));
}

}  // namespace

core::LocalService read_agent_service(std::string_view text) {
  BodyReader body = BodyReader::of_body(text);
  body.alias("enable_tag_override", "EnableTagOverride");
  body.alias("tagged_addresses", "TaggedAddresses");
  core::LocalService service{.ns = std::string(core::default_namespace),
                             .id = body.text("ID"),
                             .service = body.text("Name"),
                             .port = body.integer("Port"),
                             .tags = body.texts("Tags"),
                             .details = take_instance_details(body)};
  add_embedded_checks(body, service);
  body.ignore({"Token"});
  body.finish();
  return service;
}

core::AddCheck read_agent_check(std::string_view text) {
  BodyReader body = BodyReader::of_body(text);
  body.alias("service_id", "ServiceID");
  body.ignore({"Token"});
  return {{std::string(core::default_namespace), body.text("ServiceID")}, take_check(body, "ID")};
}

core::UpdateCheck read_check_update(std::string_view text) {
  BodyReader body = BodyReader::of_body(text);
  const std::string status = body.text("Status");
  std::string output = body.text("Output");
  body.finish();
  const std::optional<core::CheckStatus> known = parse_status(status);
  if (!known) throw Refusal(400, fmt::format("Invalid check status: '{}'", status));
  return {.status = *known, .output = std::move(output)};
}

}  // namespace stalemate::api::consul
