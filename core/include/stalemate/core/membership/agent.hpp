#pragma once

#include "stalemate/core/membership/anti_entropy.hpp"
#include "stalemate/core/membership/check_deadlines.hpp"
#include "stalemate/records/agent_requests.hpp"

namespace stalemate::core {

struct LocalEdit;

struct AgentConfig {
  Member self;
  std::vector<Address> servers;
  Address gossip = Address::nobody;
  /// What runs its probes, and its name there, which a rename of the node leaves as it is.
  /// With no machine, every probed check keeps its first status.
  Address machine = Address::nobody;
  std::string machine_name;
};

/// The authority for the services and checks of one node. It stores them on its disk, takes part
/// in gossip, and has the catalog follow its state. Catalog writes never flow back to it.
class Agent {
 public:
  Agent(Process& process, AgentConfig config);

  /// The views that it has been asked to keep. One with index 0 has had no answer yet.
  const std::map<ServiceKey, ServiceView>& watches() const { return watches_; }

 private:
  template <class Request>
  void serve_write();
  template <class Request>
  Task<Status> write(Request request);
  /// The caller holds the disk's lock.
  Task<> store(LocalEdit edit);
  Task<> enforce_deadlines();
  NodeRecords describe() const;
  Task<Result<Members>> list_members(ListMembers request);
  Task<Status> set_membership(SetMembership request);
  std::vector<ListedCheck> checks_of(const std::string& allocation) const;
  Task<> follow_probes();
  void restart_membership();
  Task<> announce(MemberState state);
  Task<> keep_view(ServiceView* view);

  Process& process_;
  AgentConfig config_;
  ServerList servers_;
  LocalState state_;
  bool joined_ = true;
  /// Until the probes have answered, every check would be synced as critical.
  bool probed_ = false;
  std::uint64_t announcements_ = 0;
  std::map<ServiceKey, ServiceView> watches_;
  Mutex disk_;
  AntiEntropy sync_;
  CheckDeadlines deadlines_;
  Scope membership_;
};

}  // namespace stalemate::core
