#pragma once

#include <optional>

#include "stalemate/records/catalog.hpp"
#include "stalemate/runtime/time.hpp"

namespace stalemate::core {

enum class MemberState : std::uint8_t { alive, failed, left };
constexpr auto names_of(MemberState /*tag*/) {
  return std::to_array<std::string_view>({"alive", "failed", "left"});
}

/// An agent as gossip knows it.
struct Member {
  static constexpr std::string_view table = "members";

  std::string name;
  NodeId id;
  std::string address;
  bool is_server = false;
  MemberState state = MemberState::alive;
  Shared<NodeDetails> details;

  bool operator==(const Member&) const = default;
  Node node() const {
    return {.name = name, .id = id, .address = address, .has_agent = true, .details = details};
  }
  std::string key_text() const { return fold_case(name); }
  std::string describe() const;
};

/// By folded name.
using Members = std::map<std::string, Member>;

/// The terms of a check, and its state unless a probe answers for it.
struct CheckReport {
  /// It turns critical if it is not updated for this long. Zero for maintenance and probes.
  Duration ttl{};
  /// If not zero, its service is removed once it has failed for this long.
  Duration deregister_after{};
  std::string notes;
  CheckStatus status = CheckStatus::critical;
  std::string output;

  // The agent sets the rest.
  /// Empty once it has expired. It is a time of day, so that it outlasts a restart.
  std::optional<WallTime> expires;
  /// It is critical by an update or by expiry, and not just because it began so.
  bool has_failed = false;

  bool operator==(const CheckReport&) const = default;
  static auto fields(auto& self) {
    return std::tie(self.ttl, self.deregister_after, self.notes, self.status, self.output,
                    self.expires, self.has_failed);
  }
};

/// The probe that a user has defined for a check. Nobody sends it: the agent's machine says what it
/// would find at the check's target.
struct ProbeRequest {
  /// "HTTP", "TCP", "GRPC", or empty for none.
  std::string protocol;
  Duration interval{};

  bool operator==(const ProbeRequest&) const = default;
  static auto fields(auto& self) { return std::tie(self.protocol, self.interval); }
};

/// A result for this target holds for each one that has none of its own.
inline constexpr const char* any_probe_target = "*";

struct CheckDefinition {
  std::string id;
  std::string name;
  /// What its probe looks at. The core does not interpret it. If it is empty, or until the probe
  /// has a result, `report` counts.
  std::string target;
  Shared<CheckReport> report;
  Shared<ProbeRequest> probe_request;

  bool operator==(const CheckDefinition&) const = default;
  bool is_probed() const { return !target.empty(); }
  static auto fields(auto& self) {
    return std::tie(self.id, self.name, self.target, self.report, self.probe_request);
  }
};

/// Of the critical check that stands for maintenance: of a service, or for an empty ID, the node.
std::string maintenance_check_id(const std::string& service);

/// A service in an agent's own state, with its checks. The checks of the node itself are kept in
/// the same way, under own_node_key().
struct LocalService {
  static constexpr std::string_view table = "agent-services";

  std::string ns;
  std::string id;
  std::string service;
  int port = 0;
  /// The allocation that it was registered for; empty for a user's own.
  std::string allocation;
  std::vector<CheckDefinition> checks;
  Tags tags;
  Shared<InstanceDetails> details;

  bool operator==(const LocalService&) const = default;
  bool is_node() const { return id.empty(); }
  FullName key() const { return {ns, fold_case(id)}; }
  std::string key_text() const { return key().text(); }
  std::string describe() const;
  static auto fields(auto& self) {
    return std::tie(self.ns, self.id, self.service, self.port, self.allocation, self.checks,
                    self.tags, self.details);
  }
};

inline FullName own_node_key() {
  return {std::string(default_namespace), ""};
}

using LocalServices = std::map<FullName, LocalService>;

/// An instance with its node, the node's checks and its own.
struct ServiceEntry {
  Node node;
  Instance instance;
  std::vector<Check> checks;

  bool operator==(const ServiceEntry&) const = default;
  /// The worst of its checks. A maintenance check counts as `maintenance`.
  CheckStatus status() const;
};

/// The answer to a health query, and what a watcher keeps of it.
struct ServiceView {
  static constexpr std::string_view table = "watched-services";

  ServiceKey service;
  std::vector<ServiceEntry> entries;
  CatalogIndex index = 0;
  /// How many restores the catalog has had. Indexes compare only within one epoch.
  std::uint64_t epoch = 0;

  bool operator==(const ServiceView&) const = default;
  std::string key_text() const;
  std::string describe() const;
};

/// What a leader remembers of one peering's streams.
struct PeerStatus {
  bool connected = false;
  /// The names in the latest list received, and sent.
  std::vector<FullName> imported;
  std::vector<FullName> exported;
};

using PeerTracker = std::map<std::string, PeerStatus>;

}  // namespace stalemate::core
