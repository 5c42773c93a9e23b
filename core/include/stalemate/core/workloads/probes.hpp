#pragma once

#include "stalemate/runtime/probe_group.hpp"

/// The states of the scheduler and its clients that a campaign must reach.
namespace stalemate::core::probe {

inline ProbeGroup workloads;

inline const Probe& allocation_healthy =
    workloads.declare("allocation-healthy", "An allocation was judged healthy.");
inline const Probe& allocation_missed_deadline = workloads.declare(
    "allocation-missed-deadline", "An allocation was not healthy by its deadline.");
inline const Probe& allocation_failed =
    workloads.declare("allocation-failed", "A task ran out of restarts.");
inline const Probe& task_restarted =
    workloads.declare("task-restarted", "A task was started again after it exited.");
inline const Probe& task_killed_by_check =
    workloads.declare("task-killed-by-check", "A task was killed because its check kept failing.");
inline const Probe& check_not_listed_yet =
    workloads.declare("check-not-listed-yet", "A health poll lacked a declared check.");
inline const Probe& healthy_time_restarted =
    workloads.declare("healthy-time-restarted", "A bad poll restarted the minimum healthy time.");
inline const Probe& health_poll_gap = workloads.declare(
    "health-poll-gap", "Too long without a good poll restarted the minimum healthy time.");
inline const Probe& allocation_restored =
    workloads.declare("allocation-restored", "A client started with allocations on its disk.");
inline const Probe& lost_check_registered_again =
    workloads.declare("lost-check-registered-again", "A client's sync found a check missing.");
inline const Probe& allocation_replaced =
    workloads.declare("allocation-replaced", "A deployment replaced an old allocation.");
inline const Probe& deployment_succeeded =
    workloads.declare("deployment-succeeded", "A deployment completed.");
inline const Probe& deployment_failed =
    workloads.declare("deployment-failed", "A deployment failed.");
inline const Probe& poststop_started =
    workloads.declare("poststop-started", "An allocation that had stopped ran a poststop task.");
inline const Probe& restarted_in_place =
    workloads.declare("restarted-in-place", "A client began to restart an allocation in place.");
inline const Probe& allocation_rescheduled =
    workloads.declare("allocation-rescheduled", "A failed allocation was replaced.");
inline const Probe& canary_placed =
    workloads.declare("canary-placed", "A deployment began with canaries.");
inline const Probe& canary_promoted =
    workloads.declare("canary-promoted", "A deployment went on past its canaries.");
inline const Probe& deployment_reverted = workloads.declare(
    "deployment-reverted", "A failed deployment was reverted to the stable spec.");
inline const Probe& revert_skipped =
    workloads.declare("revert-skipped", "The stable spec itself failed, and was not reverted.");

}  // namespace stalemate::core::probe
