#pragma once

#include "stalemate/records/agents.hpp"
#include "stalemate/records/catalog_requests.hpp"
#include "stalemate/records/workloads.hpp"
#include "stalemate/runtime/message.hpp"

// The requests that an agent answers, and what it asks of its machine.
namespace stalemate::core {

inline constexpr std::string_view local_service_kind = "AgentService";
inline constexpr std::string_view local_check_kind = "AgentCheck";

/// Adds or replaces a service with its checks. Like each of an agent's writes, it succeeds once the
/// agent has stored it, whether or not the catalog could be told.
///
/// The agent gives an ID to a service or a check that has none, and a name to such a check.
///
/// A TTL check whose ID the agent knows keeps its status and output, starts its TTL again, and
/// moves here if it was another service's. A probed check never moves: that is a `conflict`.
struct AddService {
  using Reply = Done;
  LocalService service;
  /// The service keeps the checks that it has and that this does not name.
  bool keeps_other_checks = false;

  Subject subject() const {
    return {"register", local_service_kind, service.ns, service.service, true};
  }
};

/// Fails with `not_found`.
struct RemoveService {
  using Reply = Done;
  FullName id;
  /// Only for faults and traces to go by.
  std::string service;

  Subject subject() const { return {"deregister", local_service_kind, id.ns, service, true}; }
};

/// Adds or replaces one check, as AddService would. Fails with `not_found` for an unknown service.
struct AddCheck {
  using Reply = Done;
  /// A service's ID, or an empty name for the node.
  FullName service;
  CheckDefinition check;

  Subject subject() const {
    return {"register", local_check_kind, service.ns, check.id.empty() ? check.name : check.id,
            true};
  }
};

/// Fails with `not_found`.
struct RemoveCheck {
  using Reply = Done;
  FullName id;

  Subject subject() const { return {"deregister", local_check_kind, id.ns, id.name, true}; }
};

/// Sets a TTL check, and starts its TTL again. Fails with `not_found` for any other check.
struct UpdateCheck {
  using Reply = Done;
  FullName id;
  CheckStatus status = CheckStatus::passing;
  std::string output;

  Subject subject() const { return {"update", local_check_kind, id.ns, id.name, true}; }
};

/// Adds or removes the maintenance check. One that is there keeps its reason. Fails with
/// `not_found` for an unknown service.
struct SetMaintenance {
  using Reply = Done;
  /// A service's ID, or an empty name for the node.
  FullName service;
  bool enabled = true;
  std::string reason;

  Subject subject() const {
    return {"maintain", local_service_kind, service.ns, service.name, true};
  }
};

/// The agent's node, services and checks, as it would have the catalog show them, but for stamps.
struct DescribeAgent {
  using Reply = NodeRecords;

  Subject subject() const { return {"get", "Agent"}; }
};

/// Gossip answers it, and an agent passes it on.
struct ListMembers {
  using Reply = Members;

  Subject subject() const { return {"list", "Member"}; }
};

struct ListServices {
  using Reply = LocalServices;

  Subject subject() const { return {"list", local_service_kind}; }
};

struct ListedCheck {
  CheckDefinition definition;
  CheckStatus status = CheckStatus::critical;
  std::string service;
};

/// The checks of the services that were registered for one allocation.
struct ListChecks {
  using Reply = std::vector<ListedCheck>;
  std::string allocation;

  Subject subject() const { return {"list", local_check_kind}; }
};

/// Leaves the cluster, or joins it again. The agent keeps its services either way.
struct SetMembership {
  using Reply = Done;
  bool joined = true;

  Subject subject() const { return {joined ? "join" : "leave", "Agent", {}, {}, true}; }
};

/// Has the agent keep a view of a service by blocking queries, until it stops.
struct WatchService {
  using Reply = Done;
  ServiceKey service;

  Subject subject() const { return {"watch", "Agent", service.name.ns, service.name.name}; }
};

/// Opens a stream of ProbeResults from the agent's machine. The first has all there are.
struct WatchProbes {
  std::string agent;

  Subject subject() const { return {"watch", "Probe"}; }
};

struct ProbeResults {
  std::vector<ProbeResult> results;

  Subject subject() const { return {"results", "Probe"}; }
};

}  // namespace stalemate::core
