#pragma once

#include <map>
#include <string>
#include <vector>

#include "stalemate/sim/kernel/trace.hpp"

namespace stalemate::reports {

/// One record in which a process's copy was behind its source when it was read.
struct Lag {
  std::string key;
  /// Each is empty where there was no record.
  std::string copy;
  std::string source;
  /// Since the source moved on.
  Duration age{};
};

/// Follows a trace's changes, to tell how stale each read of a copy was.
class Copies {
 public:
  void on_change(const sim::TraceEvent& event, const sim::TraceNote& change);
  /// None for a read that was fresh, or was not of a copy.
  std::vector<Lag> lags_in(const sim::TraceEvent& event, const sim::TraceNote& read) const;

 private:
  using RecordKey = std::pair<std::string, std::string>;
  using Versions = std::vector<std::pair<Instant, std::string>>;

  std::map<RecordKey, Versions> sources_;
  /// By the holder and its incarnation.
  std::map<std::tuple<Address, std::uint32_t, RecordKey>, std::string> copies_;
};

}  // namespace stalemate::reports
