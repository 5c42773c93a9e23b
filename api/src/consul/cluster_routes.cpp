// What is about the cluster as a whole: its members, its leader and its snapshots.
#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "consul/archive.hpp"
#include "consul/route.hpp"
#include "consul/shapes.hpp"
#include "stalemate/core/catalog/snapshot.hpp"
#include "stalemate/records/agent_requests.hpp"
#include "stalemate/records/catalog_queries.hpp"

namespace stalemate::api::consul {
namespace {

std::string server_endpoint(const std::string& address) {
  return fmt::format("{}:{}", address, core::server_port);
}

Task<Response> list_members(const Call& call) {
  const std::string_view segment = call.request.parameter("segment");
  if (!segment.empty() && segment != "_all") throw not_modelled("network segments");
  const core::Members members = value_of(co_await call.ask_agent(core::ListMembers{}));
  co_return call.answer(list_of(std::views::values(members), [&](const core::Member& member) {
    return member_json(member, call.backend.datacenter);
  }));
}

Task<Response> describe_self(const Call& call) {
  const core::Node node = *value_of(co_await call.ask_agent(core::DescribeAgent{})).node;
  const bool is_server = std::ranges::count(call.backend.servers, call.backend.agent) > 0;
  const Json config{{"Datacenter", call.backend.datacenter},
                    {"NodeName", node.name},
                    {"NodeID", node.id.text()},
                    {"Server", is_server},
                    {"Version", api_release}};
  co_return call.answer({{"Config", config},
                         {"Member", member_json({node.name, node.id, node.address, is_server},
                                                call.backend.datacenter)},
                         {"Meta", node.details->meta}});
}

Task<Response> get_leader(const Call& call) {
  for (const Address server : call.backend.servers) {
    const Result<bool> leads = co_await call.process.call(server, core::AskIfLeader{});
    if (!leads || !*leads) continue;
    const auto records = value_of(co_await call.process.call(server, core::DescribeAgent{}));
    co_return call.answer(server_endpoint(records.node->address));
  }
  co_return call.answer("");
}

Task<Response> list_peers(const Call& call) {
  const core::Members members = value_of(co_await call.ask_agent(core::ListMembers{}));
  Json peers = Json::array();
  for (const auto& [name, member] : members) {
    if (member.is_server) peers.push_back(server_endpoint(member.address));
  }
  co_return call.answer(peers);
}

Task<Response> download_snapshot(const Call& call) {
  const core::SnapshotBytes state = value_of(co_await call.servers.call(core::SaveSnapshot{}));
  const auto index =
      std::max<core::CatalogIndex>(value_of(core::load_snapshot(*state)).last_write, 1);
  const Json meta{{"Version", 1},
                  {"ID", fmt::format("stalemate-{}", index)},
                  {"Index", index},
                  {"Term", 1},
                  {"Size", state->size()}};
  co_return call.with_index(
      {200, pack_snapshot(to_text(meta) + "\n", *state), "application/x-gzip"}, index);
}

/// The archive's sums have been verified, so a state that is not ours is sound, and someone else's.
void check_state_is_ours(std::string_view state) {
  if (core::starts_as_snapshot(state)) return;
  // Consul's state starts with this in MessagePack: a map of one entry, and that entry's key.
  const bool is_consuls = state.starts_with("\x81\xa9LastIndex");
  throw not_modelled(
      fmt::format("restoring this snapshot, which {}; only one that was saved from stalemate can "
                  "be restored",
                  is_consuls
                      ? "was saved by real Consul"
                      : "does not start as a snapshot does here, and so is another program's"),
      500);
}

Task<Response> upload_snapshot(const Call& call) {
  Result<std::string> state = unpack_snapshot(call.request.body);
  if (!state) throw Refusal(500, state.error().message);
  check_state_is_ours(*state);
  core::RestoreSnapshot request{std::make_shared<const std::string>(std::move(*state))};
  value_of(co_await call.servers.call(std::move(request)));
  co_return plain_ok();
}

}  // namespace

void add_cluster_routes(std::vector<Route>& routes) {
  routes.insert(routes.end(), {{"GET", "/v1/agent/members", {"segment"}, list_members},
                               {"GET", "/v1/agent/self", {}, describe_self},
                               {"GET", "/v1/status/leader", {}, get_leader},
                               {"GET", "/v1/status/peers", {}, list_peers},
                               {"GET", "/v1/snapshot", {}, download_snapshot},
                               {"PUT", "/v1/snapshot", {}, upload_snapshot}});
}

}  // namespace stalemate::api::consul
