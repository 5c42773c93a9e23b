#pragma once

#include <deque>
#include <map>
#include <set>

#include "stalemate/core/log/protocol.hpp"

namespace stalemate::core {

/// A model of consensus, not an implementation: one durable, ordered log that never fails as a
/// whole. Servers follow it with their own lag. While a majority of the voters is connected, one of
/// them holds the leader role; without one, nothing is appended or read.
class LogService {
 public:
  static constexpr Duration election_time = 1s;

  /// With no voters there is no leader role, and the log is always available, as etcd is to API
  /// servers. `machine` outlives this.
  LogService(Process& process, StateMachine& machine, std::size_t voters,
             Duration election = election_time);

  /// Commits an entry that a new cluster starts with. Call it before any server connects.
  void seed(const MessagePtr& command);

  Address leader() const { return leadership_.leader; }

 private:
  struct Session {
    std::uint32_t incarnation = 0;
    std::uint64_t floor = 0;
    std::set<std::uint64_t> closed;
  };

  Result<Appended> append(const Append& request);
  Result<LogIndex> read_index(const ReadIndex& request);
  Status transfer(const TransferLeadership& request);
  Task<> serve_follower(Follow follow, Stream stream);
  void catch_up(Stream& stream, LogIndex applied) const;

  Session& advance(const Fence& fence);
  Status check_available() const;
  bool has_quorum() const { return followers_.size() * 2 > voters_; }
  void review_leadership();
  Task<> elect(Duration delay);
  void set_leader(Address server);
  Address successor() const;

  Process& process_;
  StateMachine& machine_;
  std::size_t voters_;
  Duration election_;
  LogIndex last_ = 0;
  std::deque<MessagePtr> recent_;
  std::size_t recent_bytes_ = 0;
  std::map<Address, Stream*> followers_;
  std::map<Address, Session> sessions_;
  Leadership leadership_;
  Address last_leader_ = Address::nobody;
  bool electing_ = false;
};

}  // namespace stalemate::core
