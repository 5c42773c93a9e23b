#pragma once

#include "workloads/workload_checker.hpp"

namespace stalemate::invariants {

/// Why an allocation could not be called healthy at some moment. The gravest last.
enum class Flaw : std::uint8_t { none, check_failing, check_missing, task_down };

struct Stretch {
  Instant start;
  Instant end;
  /// That of its longest part, and the name of the task or check that had it.
  Flaw flaw = Flaw::none;
  std::string_view culprit;

  Duration length() const { return end - start; }
};

/// Cuts an allocation's life, up to `now`, into stretches that are by turns sound and flawed.
std::vector<Stretch> stretches_of(const ClusterLedger& cluster, const AllocationLedger& allocation,
                                  Instant now);

}  // namespace stalemate::invariants
