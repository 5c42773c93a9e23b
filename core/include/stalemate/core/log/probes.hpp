#pragma once

#include "stalemate/runtime/probe_group.hpp"

/// The states of the log and its replicas that a campaign must reach.
namespace stalemate::core::probe {

inline ProbeGroup log;

inline const Probe& no_leader = log.declare("no-leader", "A request met a cluster with no leader.");
inline const Probe& leader_changed =
    log.declare("leader-changed", "The leader role moved, or was won again.");
inline const Probe& deposed_leader_refused =
    log.declare("deposed-leader-refused", "A former leader's write was refused.");
inline const Probe& append_fenced =
    log.declare("append-fenced", "A repeated or abandoned append was refused.");
inline const Probe& state_installed =
    log.declare("state-installed", "A server got the whole state, and not the entries.");
inline const Probe& server_lagged =
    log.declare("server-lagged", "A server was too far behind to answer.");

}  // namespace stalemate::core::probe
