// Which processes a cluster has, and how they are wired together.
#include "catalog/processes.hpp"

#include <array>

#include "catalog/clusters.hpp"
#include "stalemate/core/log/log_service.hpp"
#include "stalemate/core/membership/gossip.hpp"
#include "stalemate/core/membership/timers.hpp"
#include "stalemate/fakes/machines.hpp"
#include "stalemate/runtime/backoff.hpp"
#include "stalemate/runtime/hash.hpp"

namespace stalemate::world {
namespace {

using sim::CallPattern;
using sim::Exposure;

constexpr std::size_t agent_call_count = 8;
/// An agent's come first.
constexpr auto server_calls = std::to_array<CallPattern>({
    {"register", core::instance_kind, true},
    {"register", core::node_kind, true},
    {"register", core::check_kind, true},
    {"deregister", core::instance_kind, true},
    {"deregister", core::check_kind, true},
    {"get", core::node_kind},
    {"query", core::instance_kind},
    {"announce", core::gossip_kind, false, true},
    {"append", core::node_kind, true},
    {"append", core::instance_kind, true},
    {"append", core::check_kind, true},
    {"append", core::peering_kind, true},
    {"append", core::export_kind, true},
    {"append", core::snapshot_kind, true},
    {"read-index", core::log_kind},
    {"watch", core::log_kind, false, true},
    {"watch", core::member_kind, false, true},
    {"watch", core::peering_kind, false, true},
});

core::NodeId id_of_label(const std::string& label) {
  return {hash_text(label), mix(1, label) | 1U};
}

std::string server_name(std::int64_t index) {
  return fmt::format("server-{}", index);
}

/// The servers first. An agent that is listed under a server's name is that server.
std::vector<std::string> agent_names(const Value& cluster) {
  std::vector<std::string> names;
  for (std::int64_t i = 0; i < cluster["servers"].integer(); ++i) names.push_back(server_name(i));
  const std::set<std::string> servers(names.begin(), names.end());
  for (const sim::Field& agent : cluster["agents"].fields()) {
    if (!servers.contains(agent.value.text())) names.push_back(agent.value.text());
  }
  return names;
}

void check_cluster(const Value& cluster, const Context& /*context*/) {
  std::set<std::string> seen;
  for (const sim::Field& agent : cluster["agents"].fields()) {
    const std::string& name = agent.value.text();
    const std::string folded = core::fold_case(name);
    if (name.empty() || name.find('/') != std::string::npos) {
      throw sim::InputError("an agent's name must not be empty or hold '/'",
                            agent.value.position());
    }
    if (!seen.insert(folded).second || (folded != name && folded.starts_with("server-"))) {
      throw sim::InputError(
          fmt::format("two agents are named '{}'; node names ignore case", folded),
          agent.value.position());
    }
  }
}

constexpr std::int64_t most_agents = 10'000;

void check_clusters(const Value& clusters, const Context& /*context*/) {
  std::int64_t agents = 0;
  for (const sim::Field& cluster : clusters.fields()) {
    agents += std::ssize(cluster.value["agents"].fields());
    if (agents > most_agents) {
      throw sim::InputError(fmt::format("the world has more than {} agents", most_agents),
                            cluster.key_position);
    }
    if (!cluster.key.empty() && cluster.key.find('/') == std::string::npos) continue;
    throw sim::InputError("a cluster's name must not be empty or hold '/'", cluster.key_position);
  }
}

void lay_out_clusters(const Value& setup, sim::Layout& layout) {
  const auto& clusters = setup[clusters_feature].fields();
  if (!clusters.empty()) layout.add_feature(clusters_feature);
  if (clusters.size() > 1) layout.add_feature(two_clusters_feature);
  for (const auto& [name, cluster, position] : clusters) {
    layout.add_name("cluster", "", name);
    layout.add_process({name, "raft", {}, catalog_subsystem, Exposure::lasting});
    layout.add_process({name, "gossip", {}, membership_subsystem, Exposure::lasting});
    layout.add_process({name, "machines", {}, membership_subsystem, Exposure::reliable});
    std::int64_t servers_left = cluster["servers"].integer();
    for (std::string& agent : agent_names(cluster)) {
      const bool is_server = servers_left-- > 0;
      const std::span calls(server_calls.data(),
                            is_server ? server_calls.size() : agent_call_count);
      layout.add_process({.cluster = name,
                          .name = agent,
                          .calls = calls,
                          .subsystem = is_server ? catalog_subsystem : "",
                          .has_disk = true});
      if (is_server) layout.add_name("server", name, agent);
      layout.add_name(agent_sort, name, std::move(agent));
    }
    for (const sim::Field& agent : cluster["agents"].fields()) {
      layout.add_feature(agents_feature);
      layout.add_name(listed_agent_sort, name, agent.value.text());
    }
  }
}

void build_cluster(Stage& stage, Cluster& cluster, const Value& setup,
                   const core::Defects& defects) {
  const std::vector<std::string> agents = agent_names(setup);
  const auto servers = static_cast<std::size_t>(setup["servers"].integer());
  cluster.log = stage.address("raft", cluster.name);
  cluster.gossip = stage.address("gossip", cluster.name);
  cluster.machines = stage.address("machines", cluster.name);
  sim::Simulation& simulation = stage.simulation();
  boot_with<core::LogService>(simulation.host(cluster.log), std::ref(cluster.catalog), servers);
  boot_with<core::Gossip>(simulation.host(cluster.gossip), std::ref(cluster.members));
  boot_with<Machines>(simulation.host(cluster.machines));

  for (std::size_t i = 0; i < agents.size(); ++i) {
    sim::Host& host = stage.host(agents[i], cluster.name);
    if (i < servers) cluster.servers.push_back(host.address());
    core::Member& identity = cluster.identities[agents[i]];
    identity = stage.part<ClustersPart>().new_identity(cluster, agents[i], i < servers);
    host.set_boot([&cluster, &identity, defects, machine = agents[i]](Process& process) {
      auto program = std::make_shared<AgentProgram>();
      if (identity.is_server) {
        program->server.emplace(
            process, core::ServerConfig{cluster.name, cluster.log, cluster.gossip}, defects);
      }
      program->agent.emplace(process, core::AgentConfig{identity, cluster.servers, cluster.gossip,
                                                        cluster.machines, machine});
      return program;
    });
  }
}

void build_clusters(const Value& setup, Stage& stage) {
  if (setup[clusters_feature].fields().empty()) return;
  auto& part = stage.add_part<ClustersPart>();
  const core::Defects defects = catalog_defects(stage);
  for (const auto& [name, cluster_setup, position] : setup[clusters_feature].fields()) {
    Cluster& cluster = part.clusters[name];
    cluster.name = name;
    build_cluster(stage, cluster, cluster_setup, defects);
  }
  keep_cluster_ledgers(stage);
}

}  // namespace

// The longest chain: a server reconnects, the leader's pass frees a name, the agent's full sync
// uses it, and a peer reconnects and has a rejected update sent again. Each may be backing off.
Duration ClustersPart::settle_bound() const {
  return core::reconcile_interval + 2 * core::full_sync_interval + 4 * longest_backoff +
         time_for_checks;
}

void ClustersPart::allow_for(const core::CheckReport& terms) {
  constexpr Duration within_usual_bound = 3min;
  const Duration to_removal = terms.deregister_after > 0s
                                  ? std::max(terms.deregister_after, core::least_deregister_after)
                                  : 0s;
  time_for_checks = std::max(time_for_checks, terms.ttl + to_removal - within_usual_bound);
}

Duration ClustersPart::quiet_window() const {
  return 2 * core::full_sync_interval + default_call_timeout;
}

core::NodeId ClustersPart::node_id(const std::string& label) {
  if (label.empty()) return {};
  return id_labels.emplace(id_of_label(label), label).first->first;
}

core::Member ClustersPart::new_identity(const Cluster& cluster, const std::string& agent,
                                        bool is_server) {
  std::string label = cluster.name + "/" + agent;
  while (id_labels.contains(id_of_label(label))) label += "+";
  const int number = ++identities_made;
  return {agent, node_id(label),
          fmt::format("10.{}.{}.{}", number >> 16, number >> 8 & 255, number & 255), is_server};
}

void draw_clusters(sim::Random& random, Value& setup, std::size_t count, bool with_agents) {
  static constexpr std::array names{"east", "west"};
  Value clusters = setup[clusters_feature].given() ? setup[clusters_feature] : Value::record();
  for (std::size_t i = clusters.fields().size(); i < count; ++i) {
    Value cluster = Value::record();
    if (random.percent(25)) cluster.set("servers", 3);
    clusters.set(names.at(i), std::move(cluster));
  }
  with_agents = with_agents || clusters.fields().front().value["agents"].given();
  for (sim::Field& cluster : clusters.fields()) {
    if (!with_agents || cluster.value["agents"].given()) continue;
    cluster.value.set("agents",
                      random.percent(30) ? Value::list({"n1", "n2"}) : Value::list({"n1"}));
  }
  setup.set(clusters_feature, std::move(clusters));
}

void declare_clusters(sim::WorldType& world) {
  const Param cluster =
      param::record("cluster", "A catalog with its servers and agents.",
                    {param::integer("servers",
                                    "How many: server-0, server-1, and so on. They are agents too.")
                         .between(1, 9)
                         .by_default(1)
                         .pool({1, 3}),
                     param::list("agents", "The agents that jobs run on.",
                                 param::text("agent", "Its name.").pool({"n1", "n2"}))
                         .between(0, most_agents)})
          .checked_by(check_cluster);
  world.setup.fields.push_back(param::map(clusters_feature, "The clusters, by name.", cluster)
                                   .between(0, 100)
                                   .checked_by(check_clusters));
  world.lay_out.emplace_back(lay_out_clusters);
  world.build.emplace_back(build_clusters);

  const auto add_subsystem = [&](const char* name, const char* doc, std::vector<std::string> brings,
                                 std::size_t percent_with_two, bool with_agents) {
    world.subsystems.push_back(
        {name, doc, std::move(brings), [=](sim::Random& random, Value& setup) {
           draw_clusters(random, setup, random.percent(percent_with_two) ? 2 : 1, with_agents);
         }});
  };
  add_subsystem(catalog_subsystem, "Nodes, instances, checks and blocking queries.", {}, 0, false);
  add_subsystem(membership_subsystem, "Agents, gossip and anti-entropy.", {catalog_subsystem}, 0,
                true);
  add_subsystem(snapshots_subsystem, "Saving and restoring catalogs.", {catalog_subsystem}, 50,
                false);
  add_subsystem(peering_subsystem, "Exporting services to another cluster.", {catalog_subsystem},
                100, false);

  declare_peering_verbs(world);
  declare_catalog_verbs(world);
  declare_agent_verbs(world);
  declare_check_verbs(world);
  declare_member_verbs(world);
  declare_snapshot_verbs(world);
  declare_cluster_tables(world);
}

}  // namespace stalemate::world
