// Fills in each cluster's ledger, from the change feed and from views of raw state.
#include "catalog/clusters.hpp"
#include "catalog/processes.hpp"
#include "stalemate/core/catalog/snapshot.hpp"
#include "stalemate/core/log/log_service.hpp"

namespace stalemate::world {
namespace {

using ledger::AgentLedger;
using ledger::ClusterLedger;

/// Null while the server is down.
const core::CatalogServer* server_at(const sim::Simulation& simulation, Address address) {
  const auto* program = simulation.host(address).program<AgentProgram>();
  return program != nullptr && program->server ? &*program->server : nullptr;
}

void add_views(const sim::Simulation& simulation, const Cluster& cluster,
               ClusterLedger& cluster_ledger) {
  cluster_ledger.catalog = &cluster.catalog.tables();
  cluster_ledger.members = &cluster.members;
  cluster_ledger.replicas = [&simulation, &cluster] {
    std::vector<std::pair<Address, const core::CatalogTables*>> replicas;
    for (const Address address : cluster.servers) {
      if (const auto* server = server_at(simulation, address))
        replicas.emplace_back(address, &server->tables());
    }
    return replicas;
  };
  cluster_ledger.tracker = [&simulation, &cluster]() -> const core::PeerTracker* {
    const Address leader = simulation.host(cluster.log).program<core::LogService>()->leader();
    const auto* server = leader != Address::nobody ? server_at(simulation, leader) : nullptr;
    return server != nullptr ? server->tracker() : nullptr;
  };
  cluster_ledger.watches = [&simulation, &cluster_ledger] {
    std::vector<std::pair<Address, const core::ServiceView*>> views;
    for (const auto& [name, agent] : cluster_ledger.agents) {
      const auto* program = simulation.host(agent.process).program<AgentProgram>();
      if (program == nullptr || !program->agent) continue;
      for (const auto& [key, view] : program->agent->watches())
        views.emplace_back(agent.process, &view);
    }
    return views;
  };
}

AgentLedger& agent_at(const Stage& stage, ledger::CatalogLedger& ledger, Address address) {
  return ledger.cluster_of.at(address)->agents.at(stage.layout().process(address).name);
}

void follow_changes(Stage& stage, ledger::CatalogLedger& ledger) {
  sim::Simulation& simulation = stage.simulation();
  sim::Feed& feed = simulation.feed();
  const auto cluster_ledger = [&ledger](const auto& change) -> ClusterLedger& {
    return *ledger.cluster_of.at(change.holder);
  };
  const auto record = [cluster_ledger](const auto& change) {
    cluster_ledger(change).record(change, change.writer.process == sim::user_address);
  };
  feed.on_change<core::Node>(record);
  feed.on_change<core::Instance>(record);
  feed.on_change<core::Check>(record);
  feed.on_change<core::Restoration>(
      [cluster_ledger](const auto& change) { cluster_ledger(change).record_restore(); });
  feed.on_change<core::Peering>(
      [cluster_ledger](const auto& change) { cluster_ledger(change).record(change); });
  feed.on_change<core::Export>([cluster_ledger](const auto& change) {
    if (change.after == nullptr)
      cluster_ledger(change).since_rest.withdrawn_exports.insert(*change.before);
  });
  feed.on_change<core::Member>([cluster_ledger, &simulation](const auto& change) {
    const std::string name = core::fold_case(change.latest()->name);
    cluster_ledger(change).since_rest.unsteady_members.insert(name);
    cluster_ledger(change).member_changed[name] = simulation.now();
  });
  feed.on_change<core::LocalService>([cluster_ledger, &stage, &ledger,
                                      &simulation](const auto& change) {
    cluster_ledger(change).record(agent_at(stage, ledger, change.holder), change, simulation.now());
  });
  feed.on_change<core::ProbeResult>([cluster_ledger, &simulation](const auto& change) {
    cluster_ledger(change)
        .probes.try_emplace(change.after->target, core::CheckStatus::critical)
        .first->second.set(simulation.now(), change.after->status);
  });
}

void follow_answers(Stage& stage, ledger::CatalogLedger& ledger) {
  stage.simulation().feed().on_answer([&stage, &ledger](const sim::AnsweredCall& answered) {
    if (!answered.answer || answered.call.caller != sim::user_address) return;
    const Message& request = *answered.call.request;
    if (const auto* membership = request.as<core::SetMembership>()) {
      agent_at(stage, ledger, answered.server).joined = membership->joined;
    } else if (request.as<core::SaveSnapshot>() != nullptr) {
      ledger.snapshots.try_emplace(**(*answered.answer)->as<core::SnapshotBytes>(),
                                   server_at(stage.simulation(), answered.server)->tables());
    }
  });
}

}  // namespace

void keep_cluster_ledgers(Stage& stage) {
  auto& ledger = ledger_of(stage).add<ledger::CatalogLedger>();
  for (const auto& [name, cluster] : stage.part<ClustersPart>().clusters) {
    ClusterLedger& cluster_ledger = ledger.clusters[name];
    cluster_ledger.name = name;
    cluster_ledger.servers = cluster.servers;
    cluster_ledger.gossip = cluster.gossip;
    for (const auto& [agent, identity] : cluster.identities) {
      cluster_ledger.agents[agent] = {.process = stage.address(agent, name), .identity = identity};
      cluster_ledger.agents_by_node[core::fold_case(agent)] = &cluster_ledger.agents[agent];
    }
    add_views(stage.simulation(), cluster, cluster_ledger);
  }
  const auto& processes = stage.layout().processes();
  for (std::uint32_t index = 0; index < processes.size(); ++index) {
    const std::string& cluster = processes[index].cluster;
    if (!cluster.empty()) ledger.cluster_of[Address{index}] = &ledger.clusters.at(cluster);
  }
  ledger.through_snapshot = [](const core::CatalogTables& tables) {
    return core::load_snapshot(core::save_snapshot(tables));
  };
  ledger.leadership_in = [](const Message& message) {
    const auto* told = message.as<core::Leadership>();
    return told != nullptr ? std::optional(std::pair(told->term, told->leader)) : std::nullopt;
  };
  ledger.term_claimed_by = [](const Message& message) {
    const auto* append = message.as<core::Append>();
    return append != nullptr ? append->term : 0;
  };
  follow_changes(stage, ledger);
  follow_answers(stage, ledger);
}

}  // namespace stalemate::world
