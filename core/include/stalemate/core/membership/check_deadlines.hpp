#pragma once

#include <map>
#include <optional>
#include <string>

#include "stalemate/core/membership/anti_entropy.hpp"
#include "stalemate/records/agents.hpp"
#include "stalemate/runtime/process.hpp"
#include "stalemate/runtime/signal.hpp"

namespace stalemate::core {

/// When each of an agent's TTL checks expires, and when a check that has failed takes its service
/// away. With no such check, it sets no timer.
class CheckDeadlines {
 public:
  struct Overdue {
    FullName service;
    std::string check;
    bool removes_service = false;
  };

  CheckDeadlines(Process& process, const LocalState& state)
      : process_(process), state_(state), changed_(process) {}

  /// Call it with each service that the agent loads, stores or removes, or has a probe's result
  /// for.
  void follow(const FullName& key, const LocalService* service);
  /// Completes when something is overdue.
  Task<> wait();
  std::optional<Overdue> overdue() const;

 private:
  struct Deadlines {
    /// As the check has it. Timers go by `expiry`, since the time of day may jump.
    std::optional<WallTime> expires;
    Instant expiry = Instant::max();
    Instant removal = Instant::max();
    /// The terms under which it has been failing. Under others, it starts afresh.
    std::string target;
    Duration deregister_after{};
  };

  void update(Deadlines& deadlines, const CheckDefinition& check, bool has_service) const;
  Instant next() const;

  Process& process_;
  const LocalState& state_;
  Signal changed_;
  /// By service, and then by the check's ID.
  std::map<FullName, std::map<std::string, Deadlines>> deadlines_;
};

}  // namespace stalemate::core
