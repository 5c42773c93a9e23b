#include <array>

#include "common/shared_invariants.hpp"
#include "stalemate/invariants/objects.hpp"

namespace stalemate::invariants {

// Each is defined in the file that is named after its invariant.
MakeChecker compare_object_caches;
MakeChecker recompute_owner_indexes;
MakeChecker watch_object_removals;
MakeChecker check_finalizers_hold;
MakeChecker await_object_deletions;
MakeChecker watch_object_versions;
MakeChecker watch_caches_advance;
MakeChecker watch_object_reads;
MakeChecker follow_object_requests;
MakeChecker watch_preconditions;

std::span<const CheckerType> object_checks() {
  constexpr Declaration finalizers_hold{"finalizers-hold",
                                        "No object leaves the store while it carries a finalizer."};
  static constexpr auto checks = std::to_array<CheckerType>({
      {copies_converge, compare_object_caches},
      {derived_tables_agree, recompute_owner_indexes},
      {wanted_not_removed, watch_object_removals},
      {finalizers_hold, check_finalizers_hold},
      {deletion_completes, await_object_deletions},
      {versions_track_change, watch_object_versions},
      {no_going_back, watch_caches_advance},
      {no_going_back, watch_object_reads},
      {requests_honoured, follow_object_requests},
      {requests_honoured, watch_preconditions},
  });
  return checks;
}

}  // namespace stalemate::invariants
