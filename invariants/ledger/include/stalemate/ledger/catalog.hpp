#pragma once

#include <functional>
#include <map>
#include <set>

#include "stalemate/ledger/ledger.hpp"
#include "stalemate/ledger/timeline.hpp"
#include "stalemate/records/agents.hpp"
#include "stalemate/runtime/change.hpp"
#include "stalemate/runtime/result.hpp"

namespace stalemate::ledger {

/// One agent, as users have set it up. It outlives the agent's crashes, so a loss there shows.
struct AgentLedger {
  Address process = Address::nobody;
  core::Member identity;
  bool joined = true;

  core::LocalServices services;

  /// The instances and checks that, at some moment since the last rest, the catalog had on this
  /// node or the agent had just had, and the agent did not want. Their removal may come late.
  std::set<core::FullName> doubted_instances;
  std::set<core::FullName> doubted_checks;

  /// The folded name that its node has now.
  std::string node() const { return core::fold_case(identity.name); }
  bool has_check(const core::FullName& key) const;
};

/// What has happened in a cluster since the last rest, that may excuse a controller's late act.
/// Names are folded.
struct Upheavals {
  bool restored = false;
  bool peered = false;
  /// A peering has ended, or has been in that state.
  bool unpeered = false;
  /// The members whose state in gossip has changed.
  std::set<std::string> unsteady_members;
  /// The nodes that a user has written to directly.
  std::set<std::string> written_nodes;
  /// The nodes that have had an agent's mark or a liveness check.
  std::set<std::string> managed_nodes;
  /// The cluster's own instances that have been removed, or moved to another service.
  std::set<core::EntryKey> removed_instances;
  std::set<core::Export> withdrawn_exports;
};

/// One cluster: its catalog and its agents.
class ClusterLedger {
 public:
  std::string name;
  std::vector<Address> servers;
  Address gossip = Address::nobody;

  const core::CatalogTables* catalog = nullptr;
  const core::Members* members = nullptr;
  /// Of the servers that are running.
  std::function<std::vector<std::pair<Address, const core::CatalogTables*>>()> replicas;
  /// Null if there is no leader.
  std::function<const core::PeerTracker*()> tracker;
  /// Of the agents that are running.
  std::function<std::vector<std::pair<Address, const core::ServiceView*>>()> watches;

  /// By the name of the process.
  std::map<std::string, AgentLedger> agents;
  /// For each folded name that an agent's node has ever had, the agent.
  std::map<std::string, AgentLedger*> agents_by_node;
  /// When gossip last changed its mind about each name.
  std::map<std::string, Instant> member_changed;
  /// What each probe target really answers.
  std::map<std::string, Timeline<core::CheckStatus>> probes;
  /// Optional. It is called with an agent's service as it was, and then as it is.
  std::function<void(const core::LocalService&, bool registered, Instant)> on_registration;
  Upheavals since_rest;
  int restores = 0;
  /// For each peer, the latest generation of a peering with it that has been seen ended here.
  std::map<std::string, std::uint64_t> ended_peerings;
  /// The sizes of the catalog's tables when it last published a change.
  std::array<std::size_t, 3> announced_sizes{};

  void record(const ChangeOf<core::Node>& change, bool by_user);
  void record(const ChangeOf<core::Instance>& change, bool by_user);
  void record(const ChangeOf<core::Check>& change, bool by_user);
  void record(const ChangeOf<core::Peering>& change);
  void record_restore();
  void record(AgentLedger& agent, const ChangeOf<core::LocalService>& change, Instant now);
  /// The agent starts afresh, with an empty disk.
  void record_replacement(AgentLedger& agent, core::Member identity, Instant now);
  /// The agent starts again under another name, with its ID and its disk.
  void record_rename(AgentLedger& agent, std::string node);
  void on_rest();

  std::array<std::size_t, 3> sizes() const {
    return {catalog->nodes.size(), catalog->instances.size(), catalog->checks.size()};
  }
  core::CheckStatus probe_status(const std::string& target, Instant time = Instant::max()) const;
  /// The agent whose node has or had that name, or null.
  const AgentLedger* agent_of(const std::string& folded_name) const;
  /// The node's liveness check, or null.
  const core::Check* liveness_of(const std::string& folded_name) const;
  /// Whether the node is one that gossip answers for, and not an external one.
  bool is_managed(const std::string& folded_name) const;
  /// The names that it exports to a peer, sorted.
  std::vector<core::FullName> exported_to(const std::string& peer) const;

 private:
  /// Doubts what the catalog has on the agent's node, and the agent does not.
  void doubt_strays(AgentLedger& agent) const;
  void note_end(const core::Peering& peering);
  /// The agent of an entry's node, or null.
  AgentLedger* note_write(const std::string& peer, const std::string& node, bool by_user);
};

class CatalogLedger : public DomainLedger {
 public:
  std::map<std::string, ClusterLedger> clusters;
  /// By the address of each process that belongs to one.
  std::map<Address, ClusterLedger*> cluster_of;
  /// The state that each snapshot was taken of, by its bytes.
  std::map<std::string, core::CatalogTables, std::less<>> snapshots;
  /// Saves and loads with the core's own code, which is what snapshot-round-trip puts to the test.
  Result<core::CatalogTables> (*through_snapshot)(const core::CatalogTables&) = nullptr;
  /// Reads the log's own messages: whom one tells a server to be the leader of which term, and
  /// which term a server's write claims. That is zero for a write that any server may make.
  std::optional<std::pair<std::uint64_t, Address>> (*leadership_in)(const Message&) = nullptr;
  std::uint64_t (*term_claimed_by)(const Message&) = nullptr;

  /// The cluster that `importer` can import from under this name: each has an active peering
  /// with the other.
  const ClusterLedger* linked_peer(const ClusterLedger& importer, const std::string& peer) const;
  void on_rest() override;
};

/// The entries on an agent's node that the leader writes, and the agent leaves alone.
bool is_leaders(const core::Instance& instance);
bool is_leaders(const core::Check& check);

}  // namespace stalemate::ledger
