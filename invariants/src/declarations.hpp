#pragma once

#include "stalemate/invariants/all.hpp"

// Each is defined in the file of its name. One that spans subsystems has a folder.
namespace stalemate::invariants {

extern const Declaration copies_converge;
extern const Declaration derived_tables_agree;
extern const Declaration wanted_not_removed;
extern const Declaration rollout_finishes;
extern const Declaration rollout_limits_hold;
extern const Declaration history_minimal;
extern const Declaration revisions_faithful;
extern const Declaration finalizers_hold;
extern const Declaration deletion_completes;
extern const Declaration no_leaked_resources;
extern const Declaration versions_track_change;
extern const Declaration no_going_back;
extern const Declaration refusal_changes_nothing;
extern const Declaration requests_honoured;
extern const Declaration goes_quiet;
extern const Declaration members_match_catalog;
extern const Declaration workloads_registered;
extern const Declaration verdicts_justified;
extern const Declaration snapshot_round_trip;

}  // namespace stalemate::invariants
