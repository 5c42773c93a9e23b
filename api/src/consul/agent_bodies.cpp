#include <fmt/core.h>

#include "consul/bodies.hpp"
#include "consul/body_reader.hpp"
#include "consul/refusal.hpp"
#include "consul/words.hpp"

namespace stalemate::api::consul {
namespace {

/// Takes the rest of a check's fields. `bad_status` is the answer to a status that it cannot have.
core::CheckReport finish_check(BodyReader& check, const std::string& bad_status) {
  check.alias("deregister_critical_service_after", "DeregisterCriticalServiceAfter");
  core::CheckReport report{.ttl = check.duration("TTL"),
                           .deregister_after = check.duration("DeregisterCriticalServiceAfter"),
                           .notes = check.text("Notes")};
  const bool has_interval = check.duration("Interval") > 0s;
  if (has_interval && report.ttl > 0s) {
    throw Refusal(400, "Invalid check: Interval and TTL cannot both be specified");
  }
  if (!has_interval && !(check.text("HTTP") + check.text("TCP")).empty()) {
    throw Refusal(400, "Invalid check: Interval must be > 0 for Script, HTTP, or TCP checks");
  }
  check.refuse({"HTTP",
                "TCP",
                "GRPC",
                "Args",
                "ScriptArgs",
                "script_args",
                "DockerContainerID",
                "docker_container_id",
                "AliasNode",
                "AliasService",
                "Shell",
                "Header",
                "Method",
                "Body",
                "TLSSkipVerify",
                "tls_skip_verify",
                "GRPCUseTLS",
                "grpc_use_tls",
                "SuccessBeforePassing",
                "FailuresBeforeCritical"},
               "the agent runs no probes, so only TTL checks work");
  check.refuse({"OutputMaxSize"}, "output is always cut at 4096 bytes");
  check.refuse({"Namespace"}, "namespaces");
  // It means nothing to a TTL check, but it must be a duration.
  check.duration("Timeout");
  const std::string status = check.text("Status");
  check.finish();
  if (status.empty()) return report;
  const std::optional<core::CheckStatus> known = parse_status(status);
  if (!known || known == core::CheckStatus::maintenance) throw Refusal(400, bad_status);
  report.status = *known;
  return report;
}

void add_embedded_checks(BodyReader& body, core::LocalService& service) {
  std::vector<BodyReader> checks = body.objects("Checks");
  if (std::optional<BodyReader> single = body.object("Check"); single && !single->is_blank()) {
    checks.insert(checks.begin(), std::move(*single));
  }
  for (BodyReader& given : checks) {
    core::CheckDefinition check{given.text("CheckID"), given.text("Name")};
    if (check.id.empty()) {
      check.id = "service:" + service.id;
      if (checks.size() > 1) check.id += fmt::format(":{}", service.checks.size() + 1);
    }
    if (check.name.empty()) check.name = fmt::format("Service '{}' check", service.service);
    check.report = finish_check(given, "Status for checks must 'passing', 'warning', 'critical'");
    service.checks.push_back(std::move(check));
  }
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
                             .tags = body.texts("Tags")};
  if (service.id.empty()) service.id = service.service;
  core::InstanceDetails details = take_instance_details(body);
  if (const std::optional<std::string> family = family_of(details.address)) {
    for (const char* network : {"lan_", "wan_"}) {
      details.tagged_addresses.try_emplace(network + *family, details.address, service.port);
    }
  }
  service.details = std::move(details);
  add_embedded_checks(body, service);
  body.ignore({"Token"});
  body.finish();
  return service;
}

core::AddCheck read_agent_check(std::string_view text) {
  BodyReader body = BodyReader::of_body(text);
  body.alias("service_id", "ServiceID");
  core::AddCheck request{{std::string(core::default_namespace), body.text("ServiceID")},
                         {body.text("ID"), body.text("Name")}};
  if (request.check.id.empty()) request.check.id = request.check.name;
  body.ignore({"Token"});
  request.check.report = finish_check(body, "Bad check status");
  return request;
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
