#pragma once

#include <cstdint>
#include <vector>

namespace stalemate::fuzz {

/// An index into the counters of the code that stalemate_measure_coverage() has instrumented.
using Edge = std::uint32_t;

void clear_edge_counters();
/// Since the counters were cleared.
bool has_run(Edge edge);

/// A set of edges, laid out as their counters are, so that the two are quick to compare.
class EdgeSet {
 public:
  EdgeSet();

  /// Returns whether it is new.
  bool insert(Edge edge);
  /// The edges outside this set that have run since the counters were cleared, in order.
  std::vector<Edge> others_run() const;

 private:
  /// A byte for each edge, which is zero for a member, and otherwise has all its bits set.
  std::vector<std::uint8_t> outside_;
};

}  // namespace stalemate::fuzz
