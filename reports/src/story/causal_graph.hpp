#pragma once

#include <memory>
#include <vector>

#include "stalemate/sim/kernel/trace.hpp"

namespace stalemate::reports {

/// A run's happens-before graph. An event depends on the one that sent its message or set its
/// timer, on its task's previous event, and on the writes of the records that it read or replaced.
///
/// It does not depend on everything that its process did earlier. Through a shared server, that
/// would take in nearly the whole run.
class CausalGraph {
 public:
  static constexpr int unrelated = 1'000'000;

  explicit CausalGraph(const sim::Trace& trace);
  CausalGraph(const CausalGraph&) = delete;
  CausalGraph& operator=(const CausalGraph&) = delete;
  ~CausalGraph();

  /// By event number.
  struct Ancestry {
    /// The hops back from the nearest start, plus that start's own cost; else `unrelated`.
    std::vector<int> distance;
    /// The next event on the way to that start.
    std::vector<EventNumber> toward_start;
  };

  /// Each start is an event and a cost.
  Ancestry trace_back(const std::vector<std::pair<EventNumber, int>>& starts) const;

 private:
  struct Graph;

  std::unique_ptr<Graph> graph_;
};

}  // namespace stalemate::reports
