#pragma once

#include <memory>

#include "stalemate/runtime/process.hpp"

namespace stalemate::core {

/// Counts a log's entries from 1.
using LogIndex = std::uint64_t;
/// Counts a log's elections from 1.
using Term = std::uint64_t;

/// Lets a state machine publish its changes. Every replica applies the same entries, so only the
/// log's own copy, which is the first to apply each, publishes.
class ChangePublisher {
 public:
  ChangePublisher() = default;
  explicit ChangePublisher(const Process& process) : process_(&process) {}

  bool listening() const { return process_ != nullptr; }
  template <class Record>
  void publish(const Record* before, const Record* after,
               std::source_location location = std::source_location::current()) const {
    if (process_ != nullptr) process_->publish(before, after, location);
  }
  void reach(const Probe& probe) const {
    if (process_ != nullptr) process_->reach(probe);
  }

 private:
  const Process* process_ = nullptr;
};

/// State that a log replicates. A command carries its times and IDs, so applying it is pure.
class StateMachine {
 public:
  virtual ~StateMachine() = default;

  /// An error means that nothing changed.
  virtual Answer apply(const Message& command, LogIndex index, ChangePublisher publisher) = 0;
  /// About how much memory a command keeps alive, if that can be much.
  virtual std::size_t bytes_in(const Message& /*command*/) const { return 0; }
  virtual std::shared_ptr<const StateMachine> copy() const = 0;
  /// `other` is of the same type.
  virtual void assign(const StateMachine& other) = 0;
};

}  // namespace stalemate::core
