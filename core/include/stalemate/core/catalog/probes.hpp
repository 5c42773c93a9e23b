#pragma once

#include "stalemate/runtime/probe_group.hpp"

/// The states of the catalog, membership and peering that a campaign must reach.
namespace stalemate::core::probe {

inline ProbeGroup catalog;

// The catalog
inline const Probe& node_renamed =
    catalog.declare("node-renamed", "A known ID was registered under a new name.");
inline const Probe& node_taken_over =
    catalog.declare("node-taken-over", "A new ID took over an unguarded name.");
inline const Probe& node_id_blanked =
    catalog.declare("node-id-blanked", "A registration without an ID erased the stored one.");
inline const Probe& name_guard_refused =
    catalog.declare("name-guard-refused", "A live holder kept its name against another ID.");
inline const Probe& blocking_query_woken =
    catalog.declare("blocking-query-woken", "A blocking query was answered by a change.");
inline const Probe& blocking_query_reset =
    catalog.declare("blocking-query-reset", "A blocking query was answered because of a restore.");
inline const Probe& snapshot_restored =
    catalog.declare("snapshot-restored", "A snapshot replaced a cluster's state.");
inline const Probe& snapshot_refused =
    catalog.declare("snapshot-refused", "A damaged snapshot was refused.");

// Membership and agents
inline const Probe& member_marked_failed =
    catalog.declare("member-marked-failed", "The leader marked a failed member critical.");
inline const Probe& member_deregistered =
    catalog.declare("member-deregistered", "The leader removed a member that had left.");
inline const Probe& node_reaped =
    catalog.declare("node-reaped", "The leader removed a node that gossip does not know.");
inline const Probe& dead_node_gave_way = catalog.declare(
    "dead-node-gave-way", "The leader freed a live member's name from a dead node.");
inline const Probe& agent_restored_state =
    catalog.declare("agent-restored-state", "An agent started with services on its disk.");
inline const Probe& stray_removed =
    catalog.declare("stray-removed", "A full sync found an entry that the agent does not have.");
inline const Probe& catalog_loss_repaired = catalog.declare(
    "catalog-loss-repaired", "A full sync found one of the agent's entries missing or changed.");
inline const Probe& agent_sync_failed =
    catalog.declare("agent-sync-failed", "An agent's sync failed, and was retried later.");
inline const Probe& ttl_expired =
    catalog.declare("ttl-expired", "A TTL check was not updated in time.");
inline const Probe& failed_service_removed = catalog.declare(
    "failed-service-removed", "An agent removed a service whose check had failed for too long.");
inline const Probe& check_moved =
    catalog.declare("check-moved", "A check's ID was registered for another service.");
inline const Probe& sync_deferred = catalog.declare(
    "sync-deferred", "An update that kept a check's status was left to the next full sync.");
inline const Probe& tags_overridden =
    catalog.declare("tags-overridden", "A full sync accepted the tags that the catalog had.");

// Peering
inline const Probe& import_rejected =
    catalog.declare("import-rejected", "An importer answered an update with a NACK.");
inline const Probe& update_resent =
    catalog.declare("update-resent", "An exporter sent a rejected update again.");
inline const Probe& update_suppressed =
    catalog.declare("update-suppressed", "An exporter skipped an update equal to the last.");
inline const Probe& peer_reconnected =
    catalog.declare("peer-reconnected", "An importer dialled again after a stream ended.");
inline const Probe& unexported_service_dropped = catalog.declare(
    "unexported-service-dropped", "An importer dropped a service that the list lacks.");
inline const Probe& imported_node_removed =
    catalog.declare("imported-node-removed", "An imported node lost its last service.");
inline const Probe& imported_node_kept =
    catalog.declare("imported-node-kept", "An imported node lost a service, and kept another.");
inline const Probe& agentless_node_imported =
    catalog.declare("agentless-node-imported", "A node without an ID was imported.");
inline const Probe& peering_terminated = catalog.declare(
    "peering-terminated", "An importer heard that its peer had deleted the peering.");
inline const Probe& imports_cleared = catalog.declare(
    "imports-cleared", "A leader removed a node imported by a peering that had ended.");

}  // namespace stalemate::core::probe
