#pragma once

#include "stalemate/invariants/check.hpp"

// The invariants of which more than one domain checks a part. One that belongs to a single domain
// is declared in that domain's checks.cpp.
namespace stalemate::invariants {

inline constexpr Declaration copies_converge{
    .name = "copies-converge",
    .doc = "At rest, every cache, import, watcher and agent's catalog entry equals its source.",
    .reads_memory = true};

inline constexpr Declaration derived_tables_agree{
    .name = "derived-tables-agree",
    .doc = "Every index, counter and tracker equals a fresh computation from the records.",
    .reads_memory = true};

inline constexpr Declaration wanted_not_removed{
    "wanted-not-removed",
    "No controller removes a record that its owner has wanted without a break."};

inline constexpr Declaration verdicts_justified{
    "verdicts-justified",
    "Healthy or available means that all was well for long enough; the other verdicts have a real "
    "cause."};

inline constexpr Declaration rollout_finishes{
    "rollout-finishes",
    "At rest, a workload that can run has reached its count and version, and has its verdict."};

inline constexpr Declaration rollout_limits_hold{
    "rollout-limits-hold", "A rollout respects its partition, order and parallelism."};

inline constexpr Declaration history_minimal{"history-minimal",
                                             "A workload has one revision for each template, and "
                                             "at rest no more unused ones than its limit."};

inline constexpr Declaration revisions_faithful{
    "revisions-faithful",
    "At rest, a workload's status and pods name live revisions of its own that hold the right "
    "template."};

inline constexpr Declaration deletion_completes{
    "deletion-completes", "At rest, what was deleted is gone, with all that existed only for it."};

inline constexpr Declaration versions_track_change{
    "versions-track-change", "When a query's answer changes, its index rises."};

inline constexpr Declaration no_going_back{.name = "no-going-back",
                                           .doc =
                                               "A running process never replaces a value with an "
                                               "older one, and a consistent read is never stale.",
                                           .reads_memory = true};

inline constexpr Declaration restart_loses_nothing{
    "restart-loses-nothing",
    "After a restart, a process has exactly the records that it had acknowledged."};

inline constexpr Declaration refusal_changes_nothing{
    "refusal-changes-nothing", "A request that definitely failed changed nothing."};

inline constexpr Declaration requests_honoured{"requests-honoured",
                                               "A request that is accepted does what it asks and "
                                               "no more, and one that is refused has a cause."};

}  // namespace stalemate::invariants
