#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <ranges>
#include <set>
#include <string>
#include <vector>

#include "stalemate/records/details.hpp"
#include "stalemate/records/name.hpp"
#include "stalemate/runtime/ids.hpp"
#include "stalemate/runtime/names.hpp"

namespace stalemate::core {

/// The node check by which the leader shows that gossip finds a member alive.
inline constexpr std::string_view liveness_check = "serfHealth";
/// The service that the leader registers for each server.
inline constexpr std::string_view server_service = "consul";
/// The port that it is registered with. Nothing listens there.
inline constexpr int server_port = 8300;
/// In an export, stands for every service of the namespace.
inline constexpr std::string_view every_service = "*";

/// Counts a catalog's writes from 1.
using CatalogIndex = std::uint64_t;

/// Keys ignore case, so they hold names in this form. Records keep the spelling that was given.
std::string fold_case(std::string_view name);

/// A UUID. All zeros is none, as on a node that no agent runs.
struct NodeId {
  std::uint64_t high = 0;
  std::uint64_t low = 0;

  auto operator<=>(const NodeId&) const = default;
  explicit operator bool() const { return high != 0 || low != 0; }
  std::string text() const;
  static auto fields(auto& self) { return std::tie(self.high, self.low); }
};

/// The best first.
enum class CheckStatus : std::uint8_t { passing, warning, critical, maintenance };
constexpr auto names_of(CheckStatus /*tag*/) {
  return std::to_array<std::string_view>({"passing", "warning", "critical", "maintenance"});
}

/// The catalog assigns these.
struct Stamps {
  CatalogIndex created = 0;
  CatalogIndex modified = 0;

  bool operator==(const Stamps&) const = default;
  static auto fields(auto& self) { return std::tie(self.created, self.modified); }
};

/// Each peer has a key space of its own. The cluster's own records have an empty peer.
struct NodeKey {
  std::string peer;
  std::string name;

  bool operator==(const NodeKey&) const = default;
  std::strong_ordering operator<=>(const NodeKey& other) const {
    const std::strong_ordering by_peer = compare_names(peer, other.peer);
    return std::is_neq(by_peer) ? by_peer : compare_names(name, other.name);
  }
};

/// Of an instance or a check.
struct EntryKey {
  NodeKey node;
  std::string ns;
  std::string id;

  bool operator==(const EntryKey&) const = default;
  std::strong_ordering operator<=>(const EntryKey& other) const {
    if (const std::strong_ordering by_node = node <=> other.node; std::is_neq(by_node))
      return by_node;
    const std::strong_ordering by_namespace = compare_names(ns, other.ns);
    return std::is_neq(by_namespace) ? by_namespace : compare_names(id, other.id);
  }
};

struct ServiceKey {
  std::string peer;
  FullName name;

  bool operator==(const ServiceKey&) const = default;
  std::strong_ordering operator<=>(const ServiceKey& other) const {
    const std::strong_ordering by_peer = compare_names(peer, other.peer);
    return std::is_neq(by_peer) ? by_peer : name <=> other.name;
  }
  static auto fields(auto& self) { return std::tie(self.peer, self.name); }
};

struct Node {
  static constexpr std::string_view table = "nodes";

  std::string peer;
  std::string name;
  NodeId id;
  std::string address;
  /// It was written for an agent, and so must go when gossip no longer knows that agent.
  bool has_agent = false;
  Shared<NodeDetails> details;
  Stamps stamps;

  bool operator==(const Node&) const = default;
  NodeKey key() const { return {peer, fold_case(name)}; }
  std::string key_text() const;
  std::string describe() const;
  static auto fields(auto& self) {
    return std::tie(self.peer, self.name, self.id, self.address, self.has_agent, self.details,
                    self.stamps);
  }
};

struct Instance {
  static constexpr std::string_view table = "instances";

  std::string peer;
  std::string node;
  std::string ns;
  std::string id;
  std::string service;
  int port = 0;
  Tags tags;
  Shared<InstanceDetails> details;
  Stamps stamps;

  bool operator==(const Instance&) const = default;
  EntryKey key() const { return {{peer, fold_case(node)}, ns, fold_case(id)}; }
  ServiceKey service_key() const { return {peer, {ns, fold_case(service)}}; }
  std::string key_text() const;
  std::string describe() const;
  static auto fields(auto& self) {
    return std::tie(self.peer, self.node, self.ns, self.id, self.service, self.port, self.tags,
                    self.details, self.stamps);
  }
};

struct Check {
  static constexpr std::string_view table = "checks";

  std::string peer;
  std::string node;
  std::string ns;
  std::string id;
  std::string name;
  /// The ID of an instance in the same namespace. Empty for a check of the whole node.
  std::string instance;
  CheckStatus status = CheckStatus::critical;
  Shared<CheckDetails> details;
  /// The catalog copies these from the instance when the check is written, and only then.
  std::string service;
  Tags service_tags;
  Stamps stamps;

  bool operator==(const Check&) const = default;
  EntryKey key() const { return {{peer, fold_case(node)}, ns, fold_case(id)}; }
  EntryKey instance_key() const { return {{peer, fold_case(node)}, ns, fold_case(instance)}; }
  /// As it was given.
  std::string_view status_text() const;
  std::string key_text() const;
  std::string describe() const;
  static auto fields(auto& self) {
    return std::tie(self.peer, self.node, self.ns, self.id, self.name, self.instance, self.status,
                    self.details, self.service, self.service_tags, self.stamps);
  }
};

/// A peering is deleted on one side, and then terminated on the other.
enum class PeeringState : std::uint8_t { active, deleted, terminated };
constexpr auto names_of(PeeringState /*tag*/) {
  return std::to_array<std::string_view>({"active", "deleted", "terminated"});
}

/// One side's record of a peering. It is named after the other cluster. It stays when the peering
/// has ended, so that the other side can learn of that however late it calls.
struct Peering {
  static constexpr std::string_view table = "peerings";

  std::string peer;
  std::vector<Address> servers;
  /// Rises each time that the two are peered, so that the end of one peering cannot end the next.
  std::uint64_t generation = 0;
  PeeringState state = PeeringState::active;

  bool operator==(const Peering&) const = default;
  std::string key_text() const { return peer; }
  std::string describe() const { return std::string(to_text(state)); }
  static auto fields(auto& self) {
    return std::tie(self.peer, self.servers, self.generation, self.state);
  }
};

/// A local service that a peer may import. The name is folded.
struct Export {
  static constexpr std::string_view table = "exports";

  std::string peer;
  FullName service;

  auto operator<=>(const Export&) const = default;
  std::string key_text() const { return service.text() + " to " + peer; }
  std::string describe() const { return "exported"; }
  static auto fields(auto& self) { return std::tie(self.peer, self.service); }
};

/// The last write to each table.
struct TableIndexes {
  CatalogIndex nodes = 1;
  CatalogIndex instances = 1;
  CatalogIndex checks = 1;

  bool operator==(const TableIndexes&) const = default;
  static auto fields(auto& self) { return std::tie(self.nodes, self.instances, self.checks); }
};

/// A cluster's replicated state.
struct CatalogTables {
  std::map<NodeKey, Node> nodes;
  std::map<EntryKey, Instance> instances;
  std::map<EntryKey, Check> checks;
  std::map<std::string, Peering> peerings;
  std::set<Export> exports;

  CatalogIndex last_write = 0;
  TableIndexes table_indexes;
  /// For each service with instances, the last write to one of them, their nodes or their checks.
  std::map<ServiceKey, CatalogIndex> service_indexes;
  /// The last write that left a service with no instances. It is the index of every such service.
  CatalogIndex last_extinction = 1;

  // Derived from the records.
  std::map<std::pair<std::string, NodeId>, NodeKey> nodes_by_id;
  std::map<ServiceKey, std::set<EntryKey>> instances_by_service;

  bool operator==(const CatalogTables&) const = default;
};

/// The instances, or the checks, of one node: a run of the table, and so no query that could lie.
template <class Record>
auto entries_on(const std::map<EntryKey, Record>& table, const NodeKey& node) {
  const auto first = table.lower_bound({node});
  auto last = first;
  while (last != table.end() && last->first.node == node) ++last;
  return std::ranges::subrange(first, last);
}

/// The change feed's word that a snapshot has replaced every table.
struct Restoration {
  static constexpr std::string_view table = "restores";

  std::string_view snapshot;

  std::string key_text() const { return "catalog"; }
  std::string describe() const { return "replaced from a snapshot"; }
};

}  // namespace stalemate::core
