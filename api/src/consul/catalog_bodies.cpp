#include "consul/bodies.hpp"
#include "consul/body_reader.hpp"
#include "consul/refusal.hpp"
#include "consul/words.hpp"

namespace stalemate::api::consul {
namespace {

core::Instance instance_from(BodyReader service) {
  core::Instance instance{.id = service.text("ID"),
                          .service = service.text("Service"),
                          .port = service.integer("Port"),
                          .tags = service.texts("Tags"),
                          .details = take_instance_details(service)};
  service.ignore({"CreateIndex", "ModifyIndex"});
  service.finish();
  return instance;
}

/// As Consul gives it back: with its own spellings, and without zeros.
Json definition_from(BodyReader definition) {
  definition.alias("tls_skip_verify", "TLSSkipVerify");
  definition.alias("deregister_critical_service_after", "DeregisterCriticalServiceAfter");
  Json kept = Json::object();
  for (const char* name : {"HTTP", "Method", "Body", "TCP", "GRPC", "Shell", "DockerContainerID",
                           "AliasNode", "AliasService"}) {
    if (std::string text = definition.text(name); !text.empty()) kept[name] = std::move(text);
  }
  for (const char* name : {"Interval", "Timeout", "TTL", "DeregisterCriticalServiceAfter"}) {
    if (const Duration span = definition.duration(name); span != 0s)
      kept[name] = duration_text(span);
  }
  for (const char* name : {"TLSSkipVerify", "GRPCUseTLS"}) {
    if (definition.flag(name)) kept[name] = true;
  }
  if (const int size = definition.integer("OutputMaxSize"); size != 0) kept["OutputMaxSize"] = size;
  if (const auto words = definition.texts("ScriptArgs"); !words.empty()) kept["ScriptArgs"] = words;
  if (Json header = definition.take("Header"); !header.empty()) kept["Header"] = std::move(header);
  definition.finish();
  return kept;
}

void add_catalog_check(BodyReader body, core::Register& request) {
  core::Check check{.node = body.text("Node"),
                    .id = body.text("CheckID"),
                    .name = body.text("Name"),
                    .instance = body.text("ServiceID"),
                    .service = body.text("ServiceName"),
                    .service_tags = body.texts("ServiceTags")};
  core::CheckDetails details{body.text("Notes"), body.text("Output"), body.text("Type"),
                             body.text("Status")};
  std::set<std::string>& fields = request.definition_fields.emplace_back();
  if (std::optional<BodyReader> definition = body.object("Definition")) {
    const Json kept = definition_from(std::move(*definition));
    if (!kept.empty()) details.definition = to_text(kept);
    for (const auto& field : kept.items()) fields.insert(field.key());
  }
  check.details = std::move(details);
  body.refuse({"Namespace"}, "namespaces");
  body.ignore({"CreateIndex", "ModifyIndex"});
  body.finish();
  request.checks.push_back(std::move(check));
}

/// Takes the fields that every write to the catalog has, which must be the last.
std::string finish_write(BodyReader& body) {
  std::string datacenter = body.text("Datacenter");
  body.refuse({"Namespace"}, "namespaces");
  body.ignore({"Token"});
  body.finish();
  return datacenter;
}

}  // namespace

Addressed<core::Register> read_registration(std::string_view text) {
  BodyReader body = BodyReader::of_body(text);
  core::Register request{.node = {.name = body.text("Node"),
                                  .address = body.text("Address"),
                                  .details = core::NodeDetails{body.labels("TaggedAddresses"),
                                                               body.labels("NodeMeta")}},
                         .skip_node_update = body.flag("SkipNodeUpdate")};
  if (auto service = body.object("Service")) request.instance = instance_from(std::move(*service));
  for (BodyReader& check : body.objects("Checks")) add_catalog_check(std::move(check), request);
  if (auto check = body.object("Check")) add_catalog_check(std::move(*check), request);
  const std::string id = body.text("ID");
  std::string datacenter = finish_write(body);
  if (const std::optional<core::NodeId> parsed = parse_node_id(id)) {
    request.node.id = *parsed;
  } else if (!id.empty() && !request.node.name.empty()) {
    throw Refusal(500, "Bad node ID: \"" + id + "\" is not a UUID");
  }
  return {std::move(request), std::move(datacenter)};
}

Addressed<core::Deregister> read_deregistration(std::string_view text) {
  BodyReader body = BodyReader::of_body(text);
  core::Deregister request{.node = body.text("Node"),
                           .ns = std::string(core::default_namespace),
                           .instance = body.text("ServiceID"),
                           .check = body.text("CheckID")};
  body.ignore({"Address"});
  return {std::move(request), finish_write(body)};
}

}  // namespace stalemate::api::consul
