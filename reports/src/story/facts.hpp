#pragma once

#include <set>

#include "stalemate/reports/story.hpp"
#include "stalemate/sim/kernel/trace.hpp"

namespace stalemate::reports {

/// A cache is always this far behind.
inline constexpr Duration ordinary_lag = 50ms;

/// Something that a process did, which a story might tell.
struct Fact {
  Story::Line::Kind kind = Story::Line::Kind::remark;
  /// For a write, the task that asked for it, and not the store's.
  sim::TaskId actor;
  std::string text;
  /// More than one if it happened again in just the same way, or is a run of like writes.
  std::vector<EventNumber> events;
  bool repeated = false;
  /// Indexes into the violation's keys: the records that it is about.
  std::set<std::size_t> keys;
  /// Of a write.
  bool removes = false;
  /// Of a read.
  Duration staleness{};
  /// The record that a read is of, or the call that failed or that asked for a write.
  std::string subject;
  std::string location;
  /// It is told whatever its rank.
  bool is_essential = false;
};

/// Indexes into a violation's keys: the records that a call is about.
std::set<std::size_t> keys_named_by(std::string_view call, const std::vector<std::string>& keys);

/// The harness acts for the user and for an outside program, and its lines would tell nothing.
bool runs_own_code(Address process, Address program);

/// Those from time zero on, in order of their first events.
std::vector<Fact> facts_of(const sim::Trace& trace, const sim::Violation& violation);

}  // namespace stalemate::reports
