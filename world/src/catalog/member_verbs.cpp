// Verbs that change which agents are members, and who they are.
#include "catalog/clusters.hpp"
#include "stalemate/core/membership/gossip.hpp"
#include "stalemate/records/agent_requests.hpp"
#include "stalemate/sim/fault.hpp"

namespace stalemate::world {
namespace {

template <bool Joined>
Task<Status> set_membership(Stage& stage, Value args) {
  if (cluster_in(stage, args).identities.at(args["agent"].text()).is_server) {
    co_return Error{Code::forbidden, "changing the set of servers is not modelled"};
  }
  co_return co_await call_agent(stage, args, core::SetMembership{Joined});
}

Task<Status> reap(Stage& stage, Value args) {
  const ledger::ClusterLedger& cluster_ledger =
      catalog_ledger(stage).clusters.at(args["cluster"].text());
  const ledger::AgentLedger* agent = &cluster_ledger.agents.at(args["agent"].text());
  std::vector<std::string> names;
  for (const auto& [name, holder] : cluster_ledger.agents_by_node) {
    if (holder == agent) names.push_back(name);
  }
  Status outcome = Error{};
  for (std::string& name : names) {
    const Status reaped = co_await stage.user().call(
        cluster_in(stage, args).gossip, core::ReapMember{std::move(name)}, user_timeout);
    if (!outcome) outcome = reaped;
  }
  co_return outcome;
}

/// An agent's process dies, and starts again at once as someone else.
class IdentityFault : public sim::Fault {
 public:
  IdentityFault(Stage& stage, const Value& args)
      : stage_(stage), cluster_(cluster_in(stage, args)), name_(args["agent"].text()) {}

  std::vector<sim::Hindrance> hindrances() const override { return {}; }

 protected:
  Stage& stage() const { return stage_; }
  const Cluster& cluster() const { return cluster_; }
  sim::Host& host() const { return stage_.host(name_, cluster_.name); }
  core::Member& identity() const { return cluster_.identities.at(name_); }
  ledger::ClusterLedger& cluster_ledger() const {
    return catalog_ledger(stage_).clusters.at(cluster_.name);
  }
  ledger::AgentLedger& agent() const { return cluster_ledger().agents.at(name_); }

 private:
  Stage& stage_;
  Cluster& cluster_;
  std::string name_;
};

class ReplaceAgent : public IdentityFault {
 public:
  using IdentityFault::IdentityFault;

  void begin() override {
    host().crash();
    host().wipe_disk();
    identity() =
        stage().part<ClustersPart>().new_identity(cluster(), identity().name, identity().is_server);
    cluster_ledger().record_replacement(agent(), identity(), stage().simulation().now());
    host().restart();
    strike();
  }
};

class RenameAgent : public IdentityFault {
 public:
  RenameAgent(Stage& stage, const Value& args)
      : IdentityFault(stage, args), node_(args["node"].text()) {}

  void begin() override {
    // Gossip's contest between two agents for one name is not modelled.
    const ledger::AgentLedger* holder = cluster_ledger().agent_of(core::fold_case(node_));
    if (node_ == identity().name || (holder != nullptr && holder != &agent())) return;
    host().crash();
    identity().name = node_;
    cluster_ledger().record_rename(agent(), node_);
    host().restart();
    strike();
  }

 private:
  std::string node_;
};

/// A new name, the old one in capitals, the old one again, and one that an external node may have.
std::vector<std::string> names_to_take(const Context& context) {
  const std::string& agent = context.siblings["agent"].text();
  std::string capitals = agent;
  std::ranges::transform(capitals, capitals.begin(), [](unsigned char letter) {
    return static_cast<char>(std::toupper(letter));
  });
  return {agent + "-b", capitals, agent, "ext-1"};
}

}  // namespace

void declare_member_verbs(sim::WorldType& world) {
  const Param agent =
      param::reference("agent", "The agent.", sim::names_in_cluster(agent_sort)).required();
  const std::vector<Param> member{
      cluster_param(),
      param::reference("agent", "The agent.", sim::names_in_cluster(listed_agent_sort)).required()};
  world.add_request({"leave", "Have an agent leave its cluster. It keeps its services.",
                     membership_subsystem, agents_feature, 1},
                    member, set_membership<false>);
  world.add_request(
      {"join", "Have an agent that left join again.", membership_subsystem, agents_feature, 1},
      member, set_membership<true>);
  world.add_request(
      {"reap",
       "Have gossip forget an agent's failed or departed names, as it would after 72 hours.",
       membership_subsystem, clusters_feature, 1},
      {cluster_param(), agent}, reap);
  world.add_instant_fault(
      {"replace-agent", "Give an agent's name to a new one, with another ID and an empty disk.",
       membership_subsystem, clusters_feature},
      {cluster_param(), agent}, sim::make_fault<ReplaceAgent>);
  world.add_instant_fault(
      {"rename-agent", "Restart an agent under another node name, with its ID and its disk.",
       membership_subsystem, clusters_feature},
      {cluster_param(), agent,
       param::reference(
           "node",
           "The new name, which no other agent has had. Steps still call the agent by its first.",
           any_name("name", names_to_take))
           .required()},
      sim::make_fault<RenameAgent>);
}

}  // namespace stalemate::world
