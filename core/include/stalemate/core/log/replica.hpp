#pragma once

#include <functional>
#include <set>

#include "stalemate/core/log/protocol.hpp"
#include "stalemate/runtime/signal.hpp"

namespace stalemate::core {

/// A server's port to its cluster's log. It keeps a local state machine up to date.
class Replica {
 public:
  struct Hooks {
    std::function<void(const Message& command, const Answer& outcome)> applied;
    /// The whole state was replaced.
    std::function<void()> installed;
    /// leading_term() has changed.
    std::function<void()> leadership_changed;
  };

  /// `machine` outlives this.
  Replica(Process& process, Address log, StateMachine& machine, Hooks hooks);

  /// Completes when the entry is durable and applied here. Give a term for what only that term's
  /// leader may write. After an error that is not definite, barrier() settles the matter.
  template <class Command>
  Task<Result<typename Command::Reply>> append(
      Command command, Term term = 0,
      std::source_location location = std::source_location::current()) {
    co_return from_answer<typename Command::Reply>(
        co_await append(box(std::move(command)), term, location));
  }
  Task<Answer> append(MessagePtr command, Term term,
                      std::source_location location = std::source_location::current());

  /// Completes when the local state has all that was durable at the time of the call.
  Task<Status> barrier();

  /// Zero unless this server believes that it leads.
  Term leading_term() const { return leading_term_; }
  /// Notified after each entry, and each change of state or leader.
  Signal& progress() { return progress_; }

 private:
  class OpenAppend;

  Task<> follow();
  void take(const Message& message);
  void set_leadership(const Leadership& leadership);
  Task<Status> reach(LogIndex index);
  Fence fence();

  Process& process_;
  Address log_;
  StateMachine& machine_;
  Hooks hooks_;
  Signal progress_;
  LogIndex applied_ = 0;
  Term leading_term_ = 0;
  std::uint64_t next_number_ = 1;
  std::set<std::uint64_t> open_;
  std::vector<std::uint64_t> abandoned_;
};

}  // namespace stalemate::core
