#pragma once

#include <vector>

#include "faults/traffic.hpp"
#include "stalemate/sim/random.hpp"

namespace stalemate::aimed {

/// One way to disturb a plan, at a place that its run has shown.
struct Point {
  enum class Sort : std::uint8_t {
    /// The call is refused, or takes effect and is then reported as failed.
    failed_call,
    failed_reply,
    /// The program dies once it has sent the call.
    crash,
    /// The call is held on its way while the user goes on to the next requests, or to one that the
    /// plan does not have yet.
    race,
    race_with_any,
    /// The call's answer is lost, or the call arrives after the program has given up on it.
    timeout,
    /// The program hears nothing of one kind, from the request or from the call on.
    stale_cache,
    /// It is down, frozen or cut off.
    outage,
    /// It restarts on an API server that has fallen behind.
    time_travel,
  };

  Sort sort;
  /// Indexes into the traffic: the reaction in which it starts, and the last one that it covers.
  std::size_t first = 0;
  std::size_t last = 0;
  /// Null if it starts with the request.
  const Call* call = nullptr;
  /// For a stale cache.
  std::string kind;
  /// It chooses among the ways to do the same.
  std::uint64_t choice = 0;
};

/// Every point whose last reaction is `from` or a later one. Each stretch of the list has its share
/// of every sort, and repeats of a call come after first calls. They point into `traffic`.
std::vector<Point> points_in(const Traffic& traffic, std::size_t from, sim::Random random);

/// Those of the last reaction alone. The writes of a sort that no earlier request led to come
/// first, and of those the ones that fail or are cut short.
std::vector<Point> points_of_last_request(const Traffic& traffic, sim::Random random);

/// The operations and kinds of its writes.
std::set<std::string> sorts_of_call(const Reaction& reaction);

}  // namespace stalemate::aimed
