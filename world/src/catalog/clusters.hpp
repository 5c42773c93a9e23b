#pragma once

#include "common.hpp"
#include "stalemate/core/catalog/catalog.hpp"
#include "stalemate/core/defects.hpp"
#include "stalemate/ledger/catalog.hpp"
#include "stalemate/runtime/process.hpp"
#include "stalemate/sim/random.hpp"
#include "stalemate/world/ledger_part.hpp"

namespace stalemate::world {

inline constexpr const char* clusters_feature = "clusters";
inline constexpr const char* two_clusters_feature = "two clusters";
inline constexpr const char* agents_feature = "agents";

inline constexpr const char* catalog_subsystem = "catalog";
inline constexpr const char* membership_subsystem = "membership";
inline constexpr const char* snapshots_subsystem = "snapshots";
inline constexpr const char* peering_subsystem = "peering";
inline constexpr const char* workloads_subsystem = "workloads";

/// The names in a layout of all of a cluster's agents, and of those listed under `agents`.
inline constexpr const char* agent_sort = "agent";
inline constexpr const char* listed_agent_sort = "listed agent";

/// One cluster's addresses, and the state that outlives every process.
struct Cluster {
  std::string name;
  Address log = Address::nobody;
  Address gossip = Address::nobody;
  Address machines = Address::nobody;
  std::vector<Address> servers;
  core::Catalog catalog;
  core::Members members;
  /// Who each agent is at its next start, by name.
  std::map<std::string, core::Member> identities;
};

struct ClustersPart : sim::Part {
  Duration settle_bound() const override;
  Duration quiet_window() const override;

  /// Makes `settle` long enough for such a check to expire, and to take its service away.
  void allow_for(const core::CheckReport& terms);
  /// The ID that a scenario calls `label`.
  core::NodeId node_id(const std::string& label);
  /// A new ID and address for an agent.
  core::Member new_identity(const Cluster& cluster, const std::string& agent, bool is_server);

  std::map<std::string, Cluster> clusters;
  std::map<core::NodeId, std::string> id_labels;
  std::map<std::string, core::SnapshotBytes> snapshots;
  /// What the longest of those takes beyond the usual bound.
  Duration time_for_checks{};
  int identities_made = 0;
  std::uint64_t peerings_made = 0;
};

void declare_clusters(sim::WorldType& world);

// Its pieces.
/// The verb, table or key of that name, which must exist.
template <class Items>
auto& declared_as(Items& items, std::string_view name) {
  const auto found =
      std::ranges::find_if(items, [&](const auto& item) { return item.name == name; });
  STALEMATE_ASSERT(found != items.end());
  return *found;
}

void keep_cluster_ledgers(Stage& stage);
inline ledger::CatalogLedger& catalog_ledger(const Stage& stage) {
  return ledger_of(stage).get<ledger::CatalogLedger>();
}
core::Defects catalog_defects(const Stage& stage);
void add_catalog_checks(sim::WorldType& world);
void declare_catalog_verbs(sim::WorldType& world);
void declare_agent_verbs(sim::WorldType& world);
void declare_check_verbs(sim::WorldType& world);
void declare_member_verbs(sim::WorldType& world);
void declare_peering_verbs(sim::WorldType& world);
void declare_snapshot_verbs(sim::WorldType& world);
void declare_cluster_tables(sim::WorldType& world);

/// Gives a generated set-up this many clusters at least, and agents in each if any is to have them.
void draw_clusters(sim::Random& random, Value& setup, std::size_t count, bool with_agents);

inline Cluster& cluster_in(const Stage& stage, const Value& args,
                           std::string_view key = "cluster") {
  return stage.part<ClustersPart>().clusters.at(args[key].text());
}

template <class Request>
auto call_servers(Stage& stage, const Cluster& cluster, Request request) {
  return stage.user().call(stage.running_one_of(cluster.servers), std::move(request), user_timeout);
}

template <class Request>
auto call_agent(Stage& stage, const Value& args, Request request) {
  const Address agent = stage.address(args["agent"].text(), args["cluster"].text());
  return stage.user().call(agent, std::move(request), user_timeout);
}

inline Param cluster_param() {
  return param::reference("cluster", "The cluster; it may be left out when there is one.",
                          sim::names_in_world("cluster"))
      .implied_when_alone();
}

inline Param cluster_column() {
  return param::reference("cluster", "Its cluster.", sim::names_in_world("cluster"));
}

inline Param service_param(std::string doc) {
  return param::text("service", std::move(doc)).pool({"web", "db"});
}

inline Param service_id_param() {
  return param::text("service-id", "The instance's ID; otherwise the service's name.")
      .pool({"web", "web-2"})
      .drawn(Drawn::rarely);
}

inline const std::string& instance_id(const Value& args) {
  return (args["service-id"].given() ? args["service-id"] : args["service"]).text();
}

inline Param tags_param(std::string doc) {
  return param::list("tags", std::move(doc),
                     param::text("tag", "A tag.").pool({"blue", "green"}).as_setting())
      .pool({1, 2})
      .drawn(Drawn::rarely);
}

inline std::vector<std::string> tags_in(const Value& args) {
  std::vector<std::string> tags;
  for (const sim::Field& tag : args["tags"].fields()) tags.push_back(tag.value.text());
  return tags;
}

inline Param check_name_param(std::string name, std::string doc) {
  return param::text(std::move(name), std::move(doc)).pool({"alive", "ready"});
}

inline Param status_param(std::string doc) {
  return param::choice<core::CheckStatus>("status", std::move(doc));
}

}  // namespace stalemate::world
