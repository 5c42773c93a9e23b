#pragma once

#include "stalemate/records/catalog.hpp"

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

  bool operator==(const Member&) const = default;
  Node node() const { return {.name = name, .id = id, .address = address, .has_agent = true}; }
  std::string key_text() const { return fold_case(name); }
  std::string describe() const;
};

/// By folded name.
using Members = std::map<std::string, Member>;

struct CheckDefinition {
  std::string id;
  std::string name;
  /// What its probe looks at. The core does not interpret it.
  std::string target;

  bool operator==(const CheckDefinition&) const = default;
  static auto fields(auto& self) { return std::tie(self.id, self.name, self.target); }
};

/// A service in an agent's own state, with its checks.
struct LocalService {
  static constexpr std::string_view table = "agent-services";

  std::string ns;
  std::string id;
  std::string service;
  int port = 0;
  /// The allocation that it was registered for; empty for a user's own.
  std::string allocation;
  std::vector<CheckDefinition> checks;

  bool operator==(const LocalService&) const = default;
  FullName key() const { return {ns, fold_case(id)}; }
  std::string key_text() const { return key().text(); }
  std::string describe() const;
  static auto fields(auto& self) {
    return std::tie(self.ns, self.id, self.service, self.port, self.allocation, self.checks);
  }
};

using LocalServices = std::map<FullName, LocalService>;

/// An instance with its node, the node's checks and its own.
struct ServiceEntry {
  Node node;
  Instance instance;
  std::vector<Check> checks;

  bool operator==(const ServiceEntry&) const = default;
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
