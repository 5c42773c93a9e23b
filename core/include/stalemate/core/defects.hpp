#pragma once

namespace stalemate::core {

/// Switches that put the founding mistakes back, each as one small branch where the mistake lived.
/// A switch restores wrong logic, and never reports itself. Production leaves them all off.
struct Defects {
  bool peer_nodes_keyed_by_id = false;
  bool peer_cleanup_default_namespace_only = false;
  bool peer_tracker_drops_namespace = false;
  bool health_missing_checks_pass = false;
  bool health_timer_survives_failure = false;
  bool restore_keeps_dead_nodes = false;
  bool revision_duplicate_on_stale_cache = false;
  bool revision_collision_reused = false;
  bool cleanup_from_current_spec = false;
  bool cleanup_relies_on_frozen_spec = false;
  bool finalizing_blanket_ban = false;
};

}  // namespace stalemate::core
