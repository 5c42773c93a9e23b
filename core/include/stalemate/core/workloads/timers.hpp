#pragma once

#include "stalemate/runtime/time.hpp"

namespace stalemate::core {

/// Between a client's comparisons of its services with its agent's, when nothing changes.
inline constexpr Duration service_sync_interval = 30s;

/// Between a health watch's listings of its checks.
inline constexpr Duration health_poll_interval = 500ms;
/// Between the polls of checks that can restart a task. The first is this long after its start.
inline constexpr Duration check_restart_interval = 1s;
/// Between a task's exit and its next start.
inline constexpr Duration task_restart_delay = 1s;

}  // namespace stalemate::core
