#pragma once

#include <array>

#include "stalemate/runtime/change.hpp"

/// The states of the core that a campaign must reach.
namespace stalemate::core::probe {

// The log
inline constexpr Probe no_leader{"no-leader", "A request met a cluster with no leader."};
inline constexpr Probe leader_changed{"leader-changed", "The leader role moved, or was won again."};
inline constexpr Probe deposed_leader_refused{"deposed-leader-refused",
                                              "A former leader's write was refused."};
inline constexpr Probe append_fenced{"append-fenced",
                                     "A repeated or abandoned append was refused."};
inline constexpr Probe state_installed{"state-installed",
                                       "A server got the whole state, and not the entries."};
inline constexpr Probe server_lagged{"server-lagged", "A server was too far behind to answer."};

// Objects
inline constexpr Probe write_raced{"write-raced",
                                   "A write lost a compare-and-swap, and was decided again."};
inline constexpr Probe watch_expired{"watch-expired",
                                     "A watch asked for a version that the server had forgotten."};
inline constexpr Probe relist{"relist", "An informer listed again after a broken watch."};
inline constexpr Probe relist_met_lagging_server{
    "relist-met-lagging-server", "A relist reached a server that was behind the cache."};
inline constexpr Probe relist_found_deletion{"relist-found-deletion",
                                             "A relist showed that an object had gone unseen."};
inline constexpr Probe relist_found_recreation{
    "relist-found-recreation", "A relist showed another object under a cached name."};
inline constexpr Probe sync_retried{"sync-retried", "A failed sync was queued again."};
inline constexpr Probe dependent_collected{
    "dependent-collected", "The collector deleted an object whose owners were gone."};
inline constexpr Probe dependent_orphaned{"dependent-orphaned",
                                          "The collector released a dependent on request."};
inline constexpr Probe kept_for_second_owner{"kept-for-second-owner",
                                             "A dependent outlived one of its owners."};
inline constexpr Probe foreground_deletion_waited{"foreground-deletion-waited",
                                                  "An owner waited for a dependent."};
inline constexpr Probe namespace_waited{"namespace-waited",
                                        "A namespace waited for an object that was being deleted."};
inline constexpr Probe namespace_emptied{"namespace-emptied",
                                         "A deleted namespace was found empty, and let go."};

// StatefulSets
inline constexpr Probe revision_hash_collision{"revision-hash-collision",
                                               "A revision's name was held by something else."};
inline constexpr Probe revision_found_behind_stale_cache{
    "revision-found-behind-stale-cache", "A revision that the cache lacked already existed."};
inline constexpr Probe revision_rolled_back{"revision-rolled-back",
                                            "An old revision became the newest again."};
inline constexpr Probe history_trimmed{"history-trimmed",
                                       "A revision beyond the history limit was deleted."};
inline constexpr Probe orphan_adopted{"orphan-adopted", "A set adopted a pod or a revision."};
inline constexpr Probe stale_owner_noticed{
    "stale-owner-noticed", "A live read showed that the cached set had been deleted."};
inline constexpr Probe pod_replaced{"pod-replaced", "A rolling update deleted a pod."};
inline constexpr Probe pod_relabelled{"pod-relabelled", "A pod named a revision that was gone."};
inline constexpr Probe pod_name_taken{"pod-name-taken",
                                      "A set waited for a stranger that held a pod's name."};
inline constexpr Probe pod_held_by_partition{
    "pod-held-by-partition", "A pod below the partition was made from the old template."};
inline constexpr Probe scaled_down{"scaled-down", "A set had a pod too many."};

// Load balancers
inline constexpr Probe balancer_rebuilt{"balancer-rebuilt",
                                        "An edit made some of a balancer's parts obsolete."};
inline constexpr Probe balancer_cleaned_up{"balancer-cleaned-up", "A balancer was taken down."};
inline constexpr Probe cleanup_interrupted{"cleanup-interrupted",
                                           "Deleting a balancer's parts failed midway."};
inline constexpr Probe shared_part_kept{"shared-part-kept",
                                        "A shared part stayed for another Service."};
inline constexpr Probe finalizing_spec_edited{
    "finalizing-spec-edited", "A controller edited the spec of a Service being deleted."};

// The catalog
inline constexpr Probe node_renamed{"node-renamed", "A known ID was registered under a new name."};
inline constexpr Probe node_taken_over{"node-taken-over", "A new ID took over an unguarded name."};
inline constexpr Probe node_id_blanked{"node-id-blanked",
                                       "A registration without an ID erased the stored one."};
inline constexpr Probe name_guard_refused{"name-guard-refused",
                                          "A live holder kept its name against another ID."};
inline constexpr Probe blocking_query_woken{"blocking-query-woken",
                                            "A blocking query was answered by a change."};
inline constexpr Probe blocking_query_reset{"blocking-query-reset",
                                            "A blocking query was answered because of a restore."};
inline constexpr Probe snapshot_restored{"snapshot-restored",
                                         "A snapshot replaced a cluster's state."};
inline constexpr Probe snapshot_refused{"snapshot-refused", "A damaged snapshot was refused."};

// Membership and agents
inline constexpr Probe member_marked_failed{"member-marked-failed",
                                            "The leader marked a failed member critical."};
inline constexpr Probe member_deregistered{"member-deregistered",
                                           "The leader removed a member that had left."};
inline constexpr Probe node_reaped{"node-reaped",
                                   "The leader removed a node that gossip does not know."};
inline constexpr Probe dead_node_gave_way{
    "dead-node-gave-way", "The leader freed a live member's name from a dead node."};
inline constexpr Probe agent_restored_state{"agent-restored-state",
                                            "An agent started with services on its disk."};
inline constexpr Probe stray_removed{"stray-removed",
                                     "A full sync found an entry that the agent does not have."};
inline constexpr Probe catalog_loss_repaired{
    "catalog-loss-repaired", "A full sync found one of the agent's entries missing or changed."};
inline constexpr Probe agent_sync_failed{"agent-sync-failed",
                                         "An agent's sync failed, and was retried later."};
inline constexpr Probe ttl_expired{"ttl-expired", "A TTL check was not updated in time."};
inline constexpr Probe failed_service_removed{
    "failed-service-removed", "An agent removed a service whose check had failed for too long."};
inline constexpr Probe check_moved{"check-moved",
                                   "A check's ID was registered for another service."};
inline constexpr Probe sync_deferred{
    "sync-deferred", "An update that kept a check's status was left to the next full sync."};
inline constexpr Probe tags_overridden{"tags-overridden",
                                       "A full sync accepted the tags that the catalog had."};

// Peering
inline constexpr Probe import_rejected{"import-rejected",
                                       "An importer answered an update with a NACK."};
inline constexpr Probe update_resent{"update-resent", "An exporter sent a rejected update again."};
inline constexpr Probe update_suppressed{"update-suppressed",
                                         "An exporter skipped an update equal to the last."};
inline constexpr Probe peer_reconnected{"peer-reconnected",
                                        "An importer dialled again after a stream ended."};
inline constexpr Probe unexported_service_dropped{
    "unexported-service-dropped", "An importer dropped a service that the list lacks."};
inline constexpr Probe imported_node_removed{"imported-node-removed",
                                             "An imported node lost its last service."};
inline constexpr Probe imported_node_kept{"imported-node-kept",
                                          "An imported node lost a service, and kept another."};
inline constexpr Probe agentless_node_imported{"agentless-node-imported",
                                               "A node without an ID was imported."};
inline constexpr Probe peering_terminated{
    "peering-terminated", "An importer heard that its peer had deleted the peering."};
inline constexpr Probe imports_cleared{
    "imports-cleared", "A leader removed a node imported by a peering that had ended."};

// Workloads
inline constexpr Probe allocation_healthy{"allocation-healthy",
                                          "An allocation was judged healthy."};
inline constexpr Probe allocation_missed_deadline{"allocation-missed-deadline",
                                                  "An allocation was not healthy by its deadline."};
inline constexpr Probe allocation_failed{"allocation-failed", "A task ran out of restarts."};
inline constexpr Probe task_restarted{"task-restarted",
                                      "A task was started again after it exited."};
inline constexpr Probe check_not_listed_yet{"check-not-listed-yet",
                                            "A health poll lacked a declared check."};
inline constexpr Probe healthy_time_restarted{"healthy-time-restarted",
                                              "A bad poll restarted the minimum healthy time."};
inline constexpr Probe health_poll_gap{
    "health-poll-gap", "Too long without a good poll restarted the minimum healthy time."};
inline constexpr Probe allocation_restored{"allocation-restored",
                                           "A client started with allocations on its disk."};
inline constexpr Probe lost_check_registered_again{"lost-check-registered-again",
                                                   "A client's sync found a check missing."};
inline constexpr Probe allocation_replaced{"allocation-replaced",
                                           "A deployment replaced an old allocation."};
inline constexpr Probe deployment_succeeded{"deployment-succeeded", "A deployment completed."};
inline constexpr Probe deployment_failed{"deployment-failed", "A deployment failed."};
inline constexpr Probe poststop_started{"poststop-started",
                                        "An allocation that had stopped ran a poststop task."};
inline constexpr Probe restarted_in_place{"restarted-in-place",
                                          "A client began to restart an allocation in place."};
inline constexpr Probe allocation_rescheduled{"allocation-rescheduled",
                                              "A failed allocation was replaced."};
inline constexpr Probe canary_placed{"canary-placed", "A deployment began with canaries."};
inline constexpr Probe canary_promoted{"canary-promoted",
                                       "A deployment went on past its canaries."};
inline constexpr Probe deployment_reverted{"deployment-reverted",
                                           "A failed deployment was reverted to the stable spec."};
inline constexpr Probe revert_skipped{"revert-skipped",
                                      "The stable spec itself failed, and was not reverted."};

inline constexpr std::array all{&no_leader,
                                &leader_changed,
                                &deposed_leader_refused,
                                &append_fenced,
                                &state_installed,
                                &server_lagged,
                                &write_raced,
                                &watch_expired,
                                &relist,
                                &relist_met_lagging_server,
                                &relist_found_deletion,
                                &relist_found_recreation,
                                &sync_retried,
                                &dependent_collected,
                                &dependent_orphaned,
                                &kept_for_second_owner,
                                &foreground_deletion_waited,
                                &namespace_waited,
                                &namespace_emptied,
                                &revision_hash_collision,
                                &revision_found_behind_stale_cache,
                                &revision_rolled_back,
                                &history_trimmed,
                                &orphan_adopted,
                                &stale_owner_noticed,
                                &pod_replaced,
                                &pod_relabelled,
                                &pod_name_taken,
                                &pod_held_by_partition,
                                &scaled_down,
                                &balancer_rebuilt,
                                &balancer_cleaned_up,
                                &cleanup_interrupted,
                                &shared_part_kept,
                                &finalizing_spec_edited,
                                &node_renamed,
                                &node_taken_over,
                                &node_id_blanked,
                                &name_guard_refused,
                                &blocking_query_woken,
                                &blocking_query_reset,
                                &snapshot_restored,
                                &snapshot_refused,
                                &member_marked_failed,
                                &member_deregistered,
                                &node_reaped,
                                &dead_node_gave_way,
                                &agent_restored_state,
                                &stray_removed,
                                &catalog_loss_repaired,
                                &agent_sync_failed,
                                &ttl_expired,
                                &failed_service_removed,
                                &check_moved,
                                &sync_deferred,
                                &tags_overridden,
                                &import_rejected,
                                &update_resent,
                                &update_suppressed,
                                &peer_reconnected,
                                &unexported_service_dropped,
                                &imported_node_removed,
                                &imported_node_kept,
                                &agentless_node_imported,
                                &peering_terminated,
                                &imports_cleared,
                                &allocation_healthy,
                                &allocation_missed_deadline,
                                &allocation_failed,
                                &task_restarted,
                                &check_not_listed_yet,
                                &healthy_time_restarted,
                                &health_poll_gap,
                                &allocation_restored,
                                &lost_check_registered_again,
                                &allocation_replaced,
                                &deployment_succeeded,
                                &deployment_failed,
                                &poststop_started,
                                &restarted_in_place,
                                &allocation_rescheduled,
                                &canary_placed,
                                &canary_promoted,
                                &deployment_reverted,
                                &revert_skipped};

}  // namespace stalemate::core::probe
