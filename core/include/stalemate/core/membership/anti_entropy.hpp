#pragma once

#include "stalemate/core/server_list.hpp"
#include "stalemate/records/catalog_requests.hpp"
#include "stalemate/runtime/signal.hpp"

namespace stalemate::core {

/// What an agent holds about its node.
struct LocalState {
  LocalServices services;
  /// The latest result for each target.
  std::map<std::string, CheckStatus> probes;

  /// Null if the check has no probe, or its probe has not answered yet.
  const CheckStatus* result_for(const CheckDefinition& check) const {
    if (!check.is_probed()) return nullptr;
    const CheckStatus* found = find_in(probes, check.target);
    return found != nullptr ? found : find_in(probes, any_probe_target);
  }
  CheckStatus status_of(const CheckDefinition& check) const {
    const CheckStatus* result = result_for(check);
    return result != nullptr ? *result : check.report->status;
  }
};

/// Makes the catalog's entries for a node equal to its agent's. A partial sync pushes what has been
/// marked, and reads nothing. A full sync reads the node first, and marks every difference.
class AntiEntropy {
 public:
  AntiEntropy(ServerList& servers, Node node, const LocalState& state);

  /// Syncs until it is cancelled, starting with a full sync.
  Task<> run();

  /// Call it with a service as it was, and as it is now.
  void mark(const LocalService& service);
  /// Completes when nothing is left to push, or after `timeout`.
  Task<> pushed(Duration timeout);
  /// What the catalog should have for the service.
  Register registration_of(const LocalService& service) const;

 private:
  Task<Status> mark_differences();
  Task<Status> push_marked();
  Task<Status> push_service(FullName key);
  Task<Status> drop_check(FullName key);
  void adopt_tags(const std::map<FullName, Instance>& listed);

  ServerList& servers_;
  Process& process_;
  Node node_;
  const LocalState& state_;
  bool node_marked_ = false;
  /// Services to write, or to remove if the agent does not have them.
  std::set<FullName> marked_services_;
  /// Checks to remove if the agent does not have them. The others travel with their services.
  std::set<FullName> marked_checks_;
  /// For a service that allows it: its own tags, and those that the last full sync found instead.
  std::map<FullName, std::pair<Tags, Tags>> overridden_tags_;
  bool pushing_ = false;
  Signal changed_;
};

}  // namespace stalemate::core
