#include "stalemate/ledger/catalog.hpp"

namespace stalemate::ledger {

using core::fold_case;
using core::FullName;

bool is_leaders(const core::Instance& instance) {
  return instance.ns == core::default_namespace && fold_case(instance.id) == core::server_service;
}

bool is_leaders(const core::Check& check) {
  return check.ns == core::default_namespace &&
         fold_case(check.id) == fold_case(core::liveness_check);
}

bool AgentLedger::has_check(const FullName& key) const {
  return std::ranges::any_of(services, [&](const auto& entry) {
    return entry.first.ns == key.ns &&
           std::ranges::any_of(entry.second.checks, [&](const core::CheckDefinition& check) {
             return fold_case(check.id) == key.name;
           });
  });
}

AgentLedger* ClusterLedger::note_write(const std::string& peer, const std::string& node,
                                       bool by_user) {
  announced_sizes = sizes();
  if (!peer.empty()) return nullptr;
  const auto agent = agents_by_node.find(fold_case(node));
  if (agent == agents_by_node.end()) return nullptr;
  if (by_user) since_rest.written_nodes.insert(agent->first);
  return agent->second;
}

void ClusterLedger::record(const ChangeOf<core::Node>& change, bool by_user) {
  const core::Node& node = *change.latest();
  note_write(node.peer, node.name, by_user);
  if (change.before != nullptr && change.before->has_agent) {
    since_rest.managed_nodes.insert(fold_case(node.name));
  }
}

void ClusterLedger::record(const ChangeOf<core::Instance>& change, bool by_user) {
  const core::Instance& instance = *change.latest();
  if (AgentLedger* agent = note_write(instance.peer, instance.node, by_user)) {
    FullName key{instance.ns, fold_case(instance.id)};
    if (!is_leaders(instance) && !agent->services.contains(key)) {
      agent->doubted_instances.insert(std::move(key));
    }
  }
  if (change.before != nullptr && instance.peer.empty() &&
      (change.after == nullptr || change.before->service_key() != instance.service_key())) {
    since_rest.removed_instances.insert(instance.key());
  }
}

void ClusterLedger::record(const ChangeOf<core::Check>& change, bool by_user) {
  const core::Check& check = *change.latest();
  AgentLedger* agent = note_write(check.peer, check.node, by_user);
  if (is_leaders(check)) {
    if (check.peer.empty()) since_rest.managed_nodes.insert(fold_case(check.node));
  } else if (agent != nullptr) {
    FullName key{check.ns, fold_case(check.id)};
    if (!agent->has_check(key)) agent->doubted_checks.insert(std::move(key));
  }
}

void ClusterLedger::note_end(const core::Peering& peering) {
  if (peering.state == core::PeeringState::active) return;
  since_rest.unpeered = true;
  ended_peerings[peering.peer] = std::max(ended_peerings[peering.peer], peering.generation);
}

void ClusterLedger::record(const ChangeOf<core::Peering>& change) {
  since_rest.peered = true;
  if (change.before != nullptr) note_end(*change.before);
  note_end(*change.after);
}

void ClusterLedger::record_restore() {
  since_rest.restored = true;
  ++restores;
  announced_sizes = sizes();
  for (auto& [agent_name, agent] : agents) doubt_strays(agent);
  for (const auto& [peer, peering] : catalog->peerings) note_end(peering);
}

void ClusterLedger::doubt_strays(AgentLedger& agent) const {
  for (const auto& [key, instance] : core::entries_on(catalog->instances, {"", agent.node()})) {
    if (!is_leaders(instance) && !agent.services.contains({key.ns, key.id}))
      agent.doubted_instances.insert({key.ns, key.id});
  }
  for (const auto& [key, check] : core::entries_on(catalog->checks, {"", agent.node()})) {
    if (!is_leaders(check) && !agent.has_check({key.ns, key.id}))
      agent.doubted_checks.insert({key.ns, key.id});
  }
}

void ClusterLedger::record_rename(AgentLedger& agent, std::string node) {
  since_rest.unsteady_members.insert({agent.node(), fold_case(node)});
  agent.identity.name = std::move(node);
  agents_by_node[agent.node()] = &agent;
  doubt_strays(agent);
}

const AgentLedger* ClusterLedger::agent_of(const std::string& folded_name) const {
  AgentLedger* const* agent = core::find_in(agents_by_node, folded_name);
  return agent != nullptr ? *agent : nullptr;
}

void ClusterLedger::record(AgentLedger& agent, const ChangeOf<core::LocalService>& change,
                           Instant now) {
  const FullName key = change.latest()->key();
  const core::NodeKey node{"", agent.node()};
  if (change.after != nullptr) {
    // What the catalog has before the agent wants it may be on its way out already.
    if (change.before == nullptr && catalog->instances.contains({node, key.ns, key.name})) {
      agent.doubted_instances.insert(key);
    }
    for (const core::CheckDefinition& check : change.after->checks) {
      const FullName id{key.ns, fold_case(check.id)};
      if (catalog->checks.contains({node, id.ns, id.name}) && !agent.has_check(id)) {
        agent.doubted_checks.insert(id);
      }
    }
  }

  const auto before = agent.services.extract(key);
  if (change.after != nullptr) agent.services[key] = *change.after;
  if (change.after == nullptr) agent.doubted_instances.insert(key);
  if (before) {
    if (on_registration) on_registration(before.mapped(), false, now);
    for (const core::CheckDefinition& check : before.mapped().checks) {
      FullName id{key.ns, fold_case(check.id)};
      if (!agent.has_check(id)) agent.doubted_checks.insert(std::move(id));
    }
  }
  if (change.after != nullptr && on_registration) on_registration(*change.after, true, now);
}

void ClusterLedger::record_replacement(AgentLedger& agent, core::Member identity, Instant now) {
  for (const auto& [key, service] : core::LocalServices(agent.services)) {
    record(agent, {.before = &service}, now);
  }
  agent.identity = std::move(identity);
  agent.joined = true;
}

void ClusterLedger::on_rest() {
  since_rest = {};
  for (auto& [agent_name, agent] : agents) {
    agent.doubted_instances.clear();
    agent.doubted_checks.clear();
  }
}

core::CheckStatus ClusterLedger::probe_status(const std::string& target, Instant time) const {
  const auto* timeline = core::find_in(probes, target);
  return timeline != nullptr ? timeline->at(time) : core::CheckStatus::critical;
}

const core::Check* ClusterLedger::liveness_of(const std::string& folded_name) const {
  return core::find_in(
      catalog->checks,
      {{"", folded_name}, std::string(core::default_namespace), fold_case(core::liveness_check)});
}

bool ClusterLedger::is_managed(const std::string& folded_name) const {
  const core::Node* node = core::find_in(catalog->nodes, {"", folded_name});
  return node != nullptr && (node->has_agent || liveness_of(folded_name) != nullptr);
}

std::vector<FullName> ClusterLedger::exported_to(const std::string& peer) const {
  std::set<FullName> names;
  for (const core::Export& entry : catalog->exports) {
    if (entry.peer != peer) continue;
    if (entry.service.name != core::every_service) {
      names.insert(entry.service);
      continue;
    }
    for (const auto& [key, instance] : catalog->instances) {
      if (key.node.peer.empty() && key.ns == entry.service.ns)
        names.insert(instance.service_key().name);
    }
  }
  std::erase_if(names,
                [](const FullName& service) { return service.name == core::server_service; });
  return {names.begin(), names.end()};
}

const ClusterLedger* CatalogLedger::linked_peer(const ClusterLedger& importer,
                                                const std::string& peer) const {
  const ClusterLedger* exporter = core::find_in(clusters, peer);
  const auto is_peered = [](const ClusterLedger& cluster, const std::string& other) {
    const core::Peering* peering = core::find_in(cluster.catalog->peerings, other);
    return peering != nullptr && peering->state == core::PeeringState::active;
  };
  const bool linked = exporter != nullptr && exporter != &importer && is_peered(importer, peer) &&
                      is_peered(*exporter, importer.name);
  return linked ? exporter : nullptr;
}

void CatalogLedger::on_rest() {
  for (auto& [name, cluster] : clusters) cluster.on_rest();
}

}  // namespace stalemate::ledger
