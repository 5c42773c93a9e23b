#pragma once

#include <vector>

#include "stalemate/core/log/state_machine.hpp"

namespace stalemate::core {

inline constexpr std::string_view log_kind = "Log";

/// Goes with each of a server's calls, and voids the appends that it has given up on. So once a
/// later call has been answered, an append that timed out can no longer land.
struct Fence {
  Address server = Address::nobody;
  std::uint32_t incarnation = 0;
  /// Every append numbered below this is settled or void,
  std::uint64_t floor = 0;
  /// and so are these.
  std::vector<std::uint64_t> abandoned;
};

struct Appended {
  LogIndex index = 0;
  Answer outcome;
};

struct Append {
  using Reply = Appended;
  Fence fence;
  std::uint64_t number = 0;
  /// If not zero, the entry is refused unless this is still the term.
  Term term = 0;
  MessagePtr command;

  Subject subject() const {
    const Subject& inner = command->subject();
    return {"append", inner.kind, inner.ns, inner.name, true};
  }
};

struct ReadIndex {
  using Reply = LogIndex;
  Fence fence;
  Subject subject() const { return {"read-index", log_kind}; }
};

/// Hands the leader role to `server`, or to the next connected one if that is nobody.
struct TransferLeadership {
  using Reply = Done;
  Address server = Address::nobody;
  Subject subject() const { return {"transfer-leadership", log_kind, {}, {}, true}; }
};

/// Opens a stream of the three messages below.
struct Follow {
  Address server = Address::nobody;
  LogIndex applied = 0;
  Subject subject() const { return {"watch", log_kind}; }
};

struct LogEntry {
  LogIndex index = 0;
  MessagePtr command;

  Subject subject() const {
    const Subject& inner = command->subject();
    return {"entry", inner.kind, inner.ns, inner.name};
  }
};

/// Replaces the state of a server that is new or too far behind.
struct InstallState {
  LogIndex index = 0;
  std::shared_ptr<const StateMachine> state;
  Subject subject() const { return {"state", log_kind}; }
};

struct Leadership {
  Term term = 0;
  Address leader = Address::nobody;
  Subject subject() const { return {"leadership", log_kind}; }
};

}  // namespace stalemate::core
