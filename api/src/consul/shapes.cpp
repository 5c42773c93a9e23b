#include "consul/shapes.hpp"

#include <fmt/format.h>

namespace stalemate::api::consul {
namespace {

constexpr int gossip_port = 8301;

Json null_if_empty(const core::TextPairs& labels) {
  return labels.empty() ? Json() : Json(labels);
}

Json stamped(Json record, core::Stamps stamps) {
  record["CreateIndex"] = stamps.created;
  record["ModifyIndex"] = stamps.modified;
  return record;
}

/// The catalog shows these for every instance, in a mesh or not.
Json with_empty_mesh(Json service) {
  service["Proxy"] = {{"MeshGateway", Json::object()}, {"Expose", Json::object()}};
  service["Connect"] = Json::object();
  return service;
}

int member_status(core::MemberState state) {
  if (state == core::MemberState::alive) return 1;
  return state == core::MemberState::left ? 3 : 4;
}

}  // namespace

Json node_json(const core::Node& node, const std::string& datacenter) {
  return stamped({{"ID", node.id.text()},
                  {"Node", node.name},
                  {"Address", node.address},
                  {"Datacenter", datacenter},
                  {"TaggedAddresses", null_if_empty(node.details->tagged_addresses)},
                  {"Meta", null_if_empty(node.details->meta)}},
                 node.stamps);
}

Json agent_service_json(const core::Instance& instance) {
  const core::InstanceDetails& details = *instance.details;
  Json service{
      {"ID", instance.id},
      {"Service", instance.service},
      {"Tags", *instance.tags},
      {"Address", details.address},
      {"Port", instance.port},
      {"Meta", details.meta},
      {"Weights", {{"Passing", details.weights.passing}, {"Warning", details.weights.warning}}},
      {"EnableTagOverride", details.tag_override}};
  for (const auto& [tag, endpoint] : details.tagged_addresses) {
    service["TaggedAddresses"][tag] = {{"Address", endpoint.first}, {"Port", endpoint.second}};
  }
  return service;
}

Json instance_json(const core::Instance& instance) {
  Json service = with_empty_mesh(agent_service_json(instance));
  service["Meta"] = null_if_empty(instance.details->meta);
  return stamped(std::move(service), instance.stamps);
}

Json check_json(const core::Check& check) {
  const core::CheckDetails& details = *check.details;
  // A restored snapshot may hold any text there.
  const Result<Json> definition =
      details.definition.empty() ? Json::object() : parse_json(details.definition);
  return stamped({{"Node", check.node},
                  {"CheckID", check.id},
                  {"Name", check.name},
                  {"Status", check.status_text()},
                  {"Notes", details.notes},
                  {"Output", details.output},
                  {"ServiceID", check.instance},
                  {"ServiceName", check.service},
                  {"ServiceTags", *check.service_tags},
                  {"Type", details.type},
                  {"Definition", definition ? *definition : Json::object()}},
                 check.stamps);
}

Json checks_json(const std::vector<core::Check>& checks) {
  return list_of(checks, check_json);
}

Json entry_json(const core::ServiceEntry& entry, const std::string& datacenter) {
  return {{"Node", node_json(entry.node, datacenter)},
          {"Service", instance_json(entry.instance)},
          {"Checks", checks_json(entry.checks)}};
}

Json flat_entry_json(const core::ServiceEntry& entry, const std::string& datacenter) {
  Json row = node_json(entry.node, datacenter);
  row["NodeMeta"] = Json(row["Meta"]);
  row.erase("Meta");
  row["Node"] = entry.instance.node;
  row["ServiceKind"] = "";
  const Json service = with_empty_mesh(agent_service_json(entry.instance));
  for (const auto& [name, value] : service.get_ref<const Json::object_t&>()) {
    row[name == "Service" ? "ServiceName" : "Service" + name] = value;
  }
  return stamped(std::move(row), entry.instance.stamps);
}

Json member_json(const core::Member& member, const std::string& datacenter) {
  core::TextPairs tags{{"role", member.is_server ? "consul" : "node"},
                       {"dc", datacenter},
                       {"id", member.id.text()},
                       {"segment", ""},
                       {"acls", "0"},
                       {"build", fmt::format("{}:stalemate", api_release)},
                       {"vsn", "2"},
                       {"vsn_min", "2"},
                       {"vsn_max", "3"}};
  if (member.is_server) {
    tags["port"] = std::to_string(core::server_port);
    tags["raft_vsn"] = "3";
  }
  return {{"Name", member.name},
          {"Addr", member.address},
          {"Port", gossip_port},
          {"Tags", tags},
          {"Status", member_status(member.state)},
          {"ProtocolMin", 1},
          {"ProtocolMax", 5},
          {"ProtocolCur", 2},
          {"DelegateMin", 2},
          {"DelegateMax", 5},
          {"DelegateCur", 4}};
}

}  // namespace stalemate::api::consul
