#pragma once

#include <map>

#include "stalemate/core/objects/work_queue.hpp"

namespace stalemate::core {

/// Adds keys to a queue later. Of the alarms for one key only the earliest rings, so each sync sets
/// all that it still needs.
class Alarms {
 public:
  Alarms(Process& process, WorkQueue& queue) : process_(process), queue_(queue) {}

  void set(const ObjectKey& key, Instant time);
  void cancel(const ObjectKey& key) { earliest_.erase(key); }
  /// Whether that time has come. If not, the key is synced again in good time, even if the wall
  /// clock jumps meanwhile.
  bool has_passed(const ObjectKey& key, WallTime since, std::int64_t seconds);

 private:
  Task<> ring(ObjectKey key, Instant time);

  Process& process_;
  WorkQueue& queue_;
  std::map<ObjectKey, Instant> earliest_;
};

/// When a ready pod became so, on this process's timer clock. A time that a wrong clock has put in
/// the future counts as now.
Instant ready_since(const Object& pod, const Process& process);

}  // namespace stalemate::core
