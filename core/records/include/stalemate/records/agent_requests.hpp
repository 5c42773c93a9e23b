#pragma once

#include "stalemate/records/agents.hpp"
#include "stalemate/records/workloads.hpp"
#include "stalemate/runtime/message.hpp"

// The requests that an agent answers, and what it asks of its machine.
namespace stalemate::core {

inline constexpr std::string_view local_service_kind = "AgentService";
inline constexpr std::string_view local_check_kind = "AgentCheck";

/// Adds or replaces a service with all its checks. It succeeds once the agent has stored it,
/// whether or not the catalog could be told.
struct AddService {
  using Reply = Done;
  LocalService service;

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
