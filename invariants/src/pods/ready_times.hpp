#pragma once

#include <map>

#include "objects/object_checker.hpp"
#include "pods/readings.hpp"

namespace stalemate::invariants {

/// Follows for how long each owner's pods have been ready, by the simulation's own clock.
class ReadyTimes {
 public:
  /// A controller that no fault disturbs has heard of a change within this time.
  static constexpr Duration lag = 1s;

  struct Pod {
    Instant seen_since;
    /// The greatest instant while it is not ready, and the least if a client has dated it.
    Instant ready_since = Instant::max();
    /// The last stretch in which it was ready, if that is over.
    Instant was_ready_since = Instant::max();
    Instant was_ready_until = Instant::min();

    /// Whether a controller that is up to date could believe so.
    bool may_have_been_ready_for(Duration span, Instant now) const {
      return ready_since <= now - span ||
             (was_ready_until >= now - lag && was_ready_since <= now - span);
    }
  };
  using Pods = std::map<core::Uid, Pod>;

  void follow(const ObjectChange& change, std::string_view owner_kind, Instant now);
  const Pods& of(core::Uid owner) { return owners_[owner]; }

 private:
  std::map<core::Uid, Pods> owners_;
};

}  // namespace stalemate::invariants
