#include <array>

#include "common/shared_invariants.hpp"
#include "stalemate/invariants/statefulsets.hpp"

namespace stalemate::invariants {

// Each is defined in the file that is named after its invariant.
MakeChecker recompute_set_counts;
MakeChecker await_set_rollouts;
MakeChecker watch_set_steps;
MakeChecker review_set_availability;
MakeChecker check_history_minimal;
MakeChecker check_revisions_faithful;

std::span<const CheckerType> statefulset_checks() {
  static constexpr auto checks = std::to_array<CheckerType>({
      {derived_tables_agree, recompute_set_counts},
      {rollout_finishes, await_set_rollouts},
      {rollout_limits_hold, watch_set_steps},
      {verdicts_justified, review_set_availability},
      {history_minimal, check_history_minimal},
      {revisions_faithful, check_revisions_faithful},
  });
  return checks;
}

}  // namespace stalemate::invariants
