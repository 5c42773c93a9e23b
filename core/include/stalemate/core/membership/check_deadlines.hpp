#pragma once

#include <map>
#include <optional>
#include <string>

#include "stalemate/records/agents.hpp"
#include "stalemate/runtime/process.hpp"
#include "stalemate/runtime/signal.hpp"

namespace stalemate::core {

/// When each of an agent's TTL checks expires, and when one that has failed takes its service away.
/// With no such check, it sets no timer.
class CheckDeadlines {
 public:
  struct Overdue {
    FullName service;
    std::string check;
    bool removes_service = false;
  };

  explicit CheckDeadlines(Process& process) : process_(process), changed_(process) {}

  /// Call it with each service that the agent loads, stores or removes.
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
  };

  void update(Deadlines& deadlines, const CheckReport& report, bool has_service) const;
  Instant next() const;

  Process& process_;
  Signal changed_;
  /// By service, and then by the check's ID.
  std::map<FullName, std::map<std::string, Deadlines>> deadlines_;
};

}  // namespace stalemate::core
