#pragma once

#include "catalog/leader.hpp"
#include "stalemate/core/membership/gossip.hpp"

namespace stalemate::core {

/// Keeps the catalog's nodes in line with gossip: each member when its state changes, and all of
/// them, with the nodes that gossip has forgotten, at the start and at every interval.
class MemberReconciler {
 public:
  MemberReconciler(const Leader& leader, Address gossip);

  /// For one interval, it reaps no node that only has a liveness check to its name. A restore then
  /// shows the records that users wrote, as they were saved.
  void spare_agentless_nodes();

 private:
  struct Round {
    std::set<std::string> names;
    std::size_t workers = 0;
    Status outcome = Done{};
  };

  Task<> follow_gossip(Address gossip);
  void take(const MemberNews& news, bool is_everyone);
  Task<> run();
  void want_everything();
  Task<Status> reconcile_pending();
  Task<> work(Round* round);
  Task<Status> reconcile(std::string name);
  Task<Status> register_alive(Member member);
  Task<Status> mark_dead(Node node);

  bool is_managed(const Node& node) const;

  const Leader& leader_;
  Members members_;
  /// Without gossip's word, no node may be taken for forgotten.
  bool hears_gossip_ = false;
  Instant next_full_pass_ = Instant::min();
  Instant sparing_until_ = Instant::min();
  std::set<std::string> pending_;
  Signal woken_;
  Scope tasks_;
};

}  // namespace stalemate::core
