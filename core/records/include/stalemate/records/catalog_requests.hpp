#pragma once

#include <optional>

#include "stalemate/records/agents.hpp"
#include "stalemate/runtime/message.hpp"
#include "stalemate/runtime/time.hpp"

// The requests that a catalog server answers. Those that write are also the log's commands.
namespace stalemate::core {

inline constexpr std::string_view node_kind = "Node";
inline constexpr std::string_view instance_kind = "Instance";
inline constexpr std::string_view check_kind = "Check";
inline constexpr std::string_view peering_kind = "Peering";
inline constexpr std::string_view export_kind = "Export";
inline constexpr std::string_view snapshot_kind = "Snapshot";

/// One transaction. Each record named is replaced whole, and the others stay. The instance and the
/// checks take their peer from the node, and its name too if they give none.
struct Register {
  using Reply = Done;
  Node node;
  std::optional<Instance> instance;
  std::vector<Check> checks;
  /// Leave the node as it is if it exists, whatever its ID.
  bool skip_node_update = false;
  /// If not zero, do nothing unless the node is the one created at this index.
  CatalogIndex node_created = 0;
  /// For each check in turn, the names of the fields that its definition sets, such as "HTTP". A
  /// check with no type gets one from these. The list may be shorter than `checks`.
  std::vector<std::set<std::string>> definition_fields;

  Subject subject() const {
    if (instance) return {"register", instance_kind, instance->ns, instance->service, true};
    if (!checks.empty()) return {"register", check_kind, checks[0].ns, checks[0].id, true};
    return {"register", node_kind, {}, node.name, true};
  }
};

/// Removes an instance with its checks, else a check, else the node with all that is on it. A
/// target that is missing is no error.
struct Deregister {
  using Reply = Done;
  std::string peer;
  std::string node;
  std::string ns;
  std::string instance;
  std::string check;
  /// If not zero, do nothing unless the node is the one created at this index.
  CatalogIndex node_created = 0;

  Subject subject() const {
    if (!instance.empty()) return {"deregister", instance_kind, ns, instance, true};
    if (!check.empty()) return {"deregister", check_kind, ns, check, true};
    return {"deregister", node_kind, {}, node, true};
  }
};

/// Does nothing if the catalog has this generation of the peering, or a later one.
struct WritePeering {
  using Reply = Done;
  Peering peering;

  Subject subject() const { return {"peer", peering_kind, {}, peering.peer, true}; }
};

/// Fails with `not_found` unless the peering is active. The leader then removes what was imported.
struct EndPeering {
  using Reply = Done;
  std::string peer;
  PeeringState state = PeeringState::deleted;
  /// If given, the peering must be of this generation.
  std::optional<std::uint64_t> generation;

  Subject subject() const { return {"unpeer", peering_kind, {}, peer, true}; }
};

struct SetExport {
  using Reply = Done;
  Export entry;
  bool exported = true;

  Subject subject() const {
    return {exported ? "export" : "unexport", export_kind, entry.service.ns, entry.service.name,
            true};
  }
};

using SnapshotBytes = std::shared_ptr<const std::string>;

struct SaveSnapshot {
  using Reply = SnapshotBytes;

  Subject subject() const { return {"save", snapshot_kind}; }
};

struct RestoreSnapshot {
  using Reply = Done;
  SnapshotBytes bytes;

  Subject subject() const { return {"restore", snapshot_kind, {}, {}, true}; }
};

struct NodeRecords {
  std::optional<Node> node;
  std::vector<Instance> instances;
  std::vector<Check> checks;
};

/// Reads one of the cluster's own nodes.
struct GetNode {
  using Reply = NodeRecords;
  std::string name;

  Subject subject() const { return {"get", node_kind, {}, name}; }
};

/// Answers once the service's index is above `index`, or the epoch is another, or after `wait`.
struct QueryService {
  using Reply = ServiceView;
  ServiceKey service;
  CatalogIndex index = 0;
  std::uint64_t epoch = 0;
  Duration wait{};

  Subject subject() const { return {"query", instance_kind, service.name.ns, service.name.name}; }
};

}  // namespace stalemate::core
