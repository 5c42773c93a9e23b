#include "declarations.hpp"

namespace stalemate::invariants {

std::vector<Declaration> all() {
  return {copies_converge,
          members_match_catalog,
          workloads_registered,
          derived_tables_agree,
          wanted_not_removed,
          verdicts_justified,
          rollout_finishes,
          rollout_limits_hold,
          history_minimal,
          revisions_faithful,
          finalizers_hold,
          deletion_completes,
          no_leaked_resources,
          versions_track_change,
          no_going_back,
          snapshot_round_trip,
          refusal_changes_nothing,
          requests_honoured,
          goes_quiet};
}

}  // namespace stalemate::invariants
