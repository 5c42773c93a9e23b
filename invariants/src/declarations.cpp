#include "declarations.hpp"

namespace stalemate::invariants {

std::vector<Declaration> all() {
  return {copies_converge,         derived_tables_agree,
          wanted_not_removed,      rollout_finishes,
          rollout_limits_hold,     history_minimal,
          revisions_faithful,      finalizers_hold,
          deletion_completes,      no_leaked_resources,
          versions_track_change,   no_going_back,
          refusal_changes_nothing, goes_quiet};
}

}  // namespace stalemate::invariants
