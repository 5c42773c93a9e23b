#include <array>

#include "common/shared_invariants.hpp"
#include "stalemate/invariants/catalog.hpp"

namespace stalemate::invariants {

// Each is defined in the file that is named after its invariant.
MakeChecker compare_catalog_copies;
MakeChecker compare_imports;
MakeChecker check_members_match_catalog;
MakeChecker recompute_catalog_indexes;
MakeChecker watch_catalog_removals;
MakeChecker await_peering_deletions;
MakeChecker watch_service_indexes;
MakeChecker watch_catalog_reads;
MakeChecker check_snapshot_round_trip;
MakeChecker watch_catalog_refusals;
MakeChecker follow_catalog_requests;
MakeChecker check_listings;
MakeChecker follow_agent_requests;
MakeChecker watch_deadlines;
MakeChecker watch_side_effects;
MakeChecker watch_leaders_writes;
MakeChecker watch_agent_restarts;

std::span<const CheckerType> catalog_checks() {
  constexpr Declaration members_match_catalog{"members-match-catalog",
                                              "At rest, each live member is listed under its name "
                                              "and ID, and none that left or was reaped."};
  constexpr Declaration snapshot_round_trip{
      "snapshot-round-trip",
      "Any reachable state saves and loads to an identical one, indexes included."};
  constexpr Declaration authority_respected{
      "authority-respected",
      "No server even attempts a leader's write once it has been told that it does not lead."};
  static constexpr auto checks = std::to_array<CheckerType>({
      {copies_converge, compare_catalog_copies},
      {copies_converge, compare_imports},
      {members_match_catalog, check_members_match_catalog},
      {derived_tables_agree, recompute_catalog_indexes},
      {wanted_not_removed, watch_catalog_removals},
      {deletion_completes, await_peering_deletions},
      {versions_track_change, watch_service_indexes},
      {no_going_back, watch_catalog_reads},
      {snapshot_round_trip, check_snapshot_round_trip},
      {refusal_changes_nothing, watch_catalog_refusals},
      {requests_honoured, follow_catalog_requests},
      {requests_honoured, check_listings},
      {requests_honoured, follow_agent_requests},
      {requests_honoured, watch_deadlines},
      {requests_honoured, watch_side_effects},
      {authority_respected, watch_leaders_writes},
      {restart_loses_nothing, watch_agent_restarts},
  });
  return checks;
}

}  // namespace stalemate::invariants
